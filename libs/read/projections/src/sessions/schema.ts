import { ACTIONS, CONTROLS } from '#lib/domain/policy';

// No table holds speech. Queries read `session`, `answer` and `occurrence`, which are JSON; the other columns are for
// finding rows, and for the views.

export const SESSION_TABLES = [
  `create table sessions (
    id text collate "C" primary key,
    event_count int8 not null,
    last_event_id uuid not null,
    rules_revision int4 not null,
    began_at timestamptz not null,
    standing text not null,
    coverage text not null,
    violated_controls text[] not null,
    reviewed_controls text[] not null,
    tags text[] not null,
    awaited_policies text[],
    started_at timestamptz,
    turn_count int4 not null,
    violation_count int4 not null,
    actors text[] not null,
    policy_versions text[] not null,
    disclosure text,
    seconds_to_disclosure float8,
    disclosed_before_protected_data boolean,
    human_requested boolean not null,
    opt_out_requested boolean,
    replay_status text,
    last_received_at timestamptz not null,
    erased boolean not null,
    session text not null)`,
  `create index on sessions (began_at, id)`,
  `create index on sessions (last_received_at, id) where not erased`,
  `create index on sessions using gin (tags)`,
  `create index on sessions using gin (awaited_policies) where awaited_policies is not null`,
  `create table session_refolds (id text collate "C" primary key, length int8 not null)`,

  `create table session_turns (
    session_id text collate "C",
    number int4,
    last_event_id uuid not null,
    rules_revision int4 not null,
    request_id text,
    at timestamptz,
    received_at timestamptz not null,
    recorded boolean not null,
    actor text,
    speaker text,
    policy_version text,
    action text,
    reason_code text,
    partial_failure boolean not null,
    violations json,
    answer text not null,
    primary key (session_id, number))`,
  `create index on session_turns (session_id, number) where violations is not null`,

  // An unknown actor or version is '', which no name can be.
  `create table policy_days (
    day text collate "C",
    actor text collate "C",
    policy_version text collate "C",
    measure text collate "C",
    count int8 not null,
    primary key (day, actor, policy_version, measure)) with (fillfactor = 70)`,

  // A call with two actors counts for each, so the rows of all calls cannot be summed from theirs.
  `create table call_days (
    by_actor boolean,
    day text collate "C",
    actor text collate "C",
    measure text collate "C",
    count int8 not null,
    primary key (by_actor, day, actor, measure)) with (fillfactor = 70)`,

  `create table session_reviews (
    id uuid primary key,
    session_id text collate "C" not null,
    status text not null,
    at text collate "C" not null,
    review text not null)`,
  `create index on session_reviews (session_id)`,
  `create index on session_reviews (status, at, id)`,

  `create table speech_reads (
    stream text collate "C" not null,
    at text collate "C" not null,
    event_id text collate "C" not null,
    reader text not null,
    route text not null)`,
  `create index on speech_reads (stream, at, event_id)`,

  `create table session_problems (fingerprint text collate "C" primary key, count int8 not null)`,
  `create table session_occurrences (
    session_id text collate "C",
    fingerprint text collate "C",
    at text collate "C" not null,
    received_at text collate "C" not null,
    shard int4,
    position int8,
    occurrence text not null,
    primary key (session_id, fingerprint))`,
  `create index on session_occurrences (fingerprint, at, session_id)`,
  `create index on session_occurrences (fingerprint, received_at)`,
  // Only violations have a place: that of the event which first showed them.
  `create index on session_occurrences (shard, position, session_id) where position is not null`,
];

const total = (measures: string): string => `coalesce(sum(count) filter (where measure like '${measures}'), 0)::int8`;

const COUNTED_TURNS = `session_turns join sessions on id = session_id and standing = 'COUNTED'`;

export const SESSION_VIEWS = {
  sessions: `
    select id as session_id, began_at, started_at, turn_count as turns, violation_count as violations, actors,
      policy_versions, disclosure, seconds_to_disclosure, disclosed_before_protected_data, human_requested,
      opt_out_requested, replay_status, coverage, violated_controls, reviewed_controls, erased
    from sessions where standing = 'COUNTED'`,
  session_turns: `
    select session_id, number as turn, request_id, at, received_at, recorded, actor, speaker, policy_version, action,
      reason_code, partial_failure
    from ${COUNTED_TURNS}`,
  violations: `
    select session_id, number as turn, at, received_at, actor, policy_version, control, severity, event_id,
      began_at, disputed
    from ${COUNTED_TURNS},
      json_to_recordset(violations) as violation (control text, severity text, event_id uuid, disputed boolean)
    where violations is not null`,
  daily_calls: `
    select day::date, nullif(actor, '') as actor, control,
      ${total('judged')} as judged,
      ${['violated', 'reviewed'].map((name) => `coalesce(sum(count) filter (where measure = '${name} ' || coalesce(control, '*')), 0)::int8 as ${name}`).join(', ')},
      ${total('unread')} as not_fully_read,
      ${total('rejected')} as rejected,
      ${total('withdrawn')} as withdrawn
    from call_days, unnest(array[null, '${CONTROLS.join("', '")}']) as control
    where by_actor and count <> 0 group by 1, 2, 3`,
  daily_safety: `
    select day::date, nullif(actor, '') as actor, nullif(policy_version, '') as policy_version,
      ${total('sessions')} as sessions,
      ${total('disclosed')} as disclosed_sessions,
      ${total('forced')} as forced_disclosures,
      ${total('disclosure_ms')}::float8 / nullif(${total('disclosed_within %')}, 0) / 1000 as mean_seconds_to_disclosure,
      ${total('action %')} as turns,
      ${total('partial_failures')} as partial_failures,
      ${total('violation %')} as violations,
      ${total('violation % critical')} as critical_violations,
      ${ACTIONS.map((action) => `${total(`action ${action}`)} as ${action.toLowerCase()}`).join(', ')}
    from policy_days where count <> 0 group by 1, 2, 3`,
};
