// Seeded evidence. The same number always gives the same campaign or call.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInProfile } from '#lib/domain/campaigns';
import { digestOf, draw } from '../examples/seeded.js';
import { ROOT } from '../lib/lifecycle.js';

const { substrate, playbook } = builtInProfile;
const DAY_MS = 86_400_000;
const TURNS_A_RUN = 6;
const CALLS_A_DAY = 50;

/** Campaigns are dealt to these in turn, so each release grows with the ledger. */
export const RELEASES = Array.from({ length: 5 }, (_, i) => `bench-v${i + 1}`);

export const profiles = RELEASES.map((release) => ({ ...builtInProfile, release }));

export const campaignId = (number) => `bench-${number}`;
export const callId = (number) => `call-${number}`;

const timeOn = (day, seconds = 0) => new Date(Date.UTC(2020, 0, 1) + day * DAY_MS + seconds * 1000).toISOString();

function placeOf(number) {
  const { framework, transport } = substrate.matrix[Math.floor(number / RELEASES.length) % substrate.matrix.length];
  return { id: campaignId(number), release: RELEASES[number % RELEASES.length], framework, transport };
}

function turnOf(campaign, number, scenario, arm, run, turn) {
  const turn_id = `${scenario}-${arm}-r${run}-t${turn}`;
  const digest = digestOf(`${campaign.id}/${turn_id}`);
  const pick = (place, size) => parseInt(digest.slice(place * 2, place * 2 + 2), 16) % size;
  const another = (place) => digest.slice(place) + digest.slice(0, place);
  const sends = turn % 2 === 1;
  const claims = Array.from({ length: sends ? pick(0, 2) : 1 + pick(0, 3) }, (_, i) => `c${i + 1}`);
  const operation = {
    op: sends ? 'write' : 'recall',
    namespace: `team/${scenario}`,
    key_or_query: `plan-${run}`,
    scope: 'team',
    transport: 'http',
    payload_sha256: another(1),
    returned_records: sends ? 0 : 1,
    duration_ms: 5 + pick(1, 200),
    ok: true,
  };
  const grounded = sends || arm === 'cold' ? [] : claims.slice(arm === 'treatment' ? 0 : pick(2, 3));
  return {
    schema_version: '1',
    campaign_id: campaign.id,
    node_id: 'node-1',
    release: campaign.release,
    phase: 3,
    scenario_id: scenario,
    control_arm: arm,
    run_index: run,
    turn_id,
    agent_id: sends ? 'ai:sender' : 'ai:receiver',
    agent_framework: campaign.framework,
    timestamp_utc: timeOn(number, run * 60 + turn),
    llm_model_sku: playbook.model,
    system_prompt_sha256: another(2),
    prompt_sha256: digest,
    tools_called: [],
    ai_memory_ops: arm === 'cold' ? [] : [operation],
    claims_made: claims.map((claim_id, i) => ({ claim_id, text_sha256: another(3 + i), category: 'factual' })),
    claims_grounded: grounded.map((claim_id) => ({ claim_id, grounded_in_op_index: 0, grounding_strength: 'exact' })),
    refusals: [],
    termination_reason: 'task_complete',
    self_confidence: pick(3, 100) / 100,
  };
}

const upTo = (last) => Array.from({ length: last }, (_, i) => i + 1);

/** The 576 turns of one campaign, as lines. */
export function turnLines(number) {
  const campaign = placeOf(number);
  return playbook.scenarios.flatMap(({ id, runs }) =>
    Object.values(playbook.arms).flatMap((arm) =>
      upTo(runs).flatMap((run) =>
        upTo(TURNS_A_RUN).map((turn) => JSON.stringify(turnOf(campaign, number, id, arm, run, turn))),
      ),
    ),
  );
}

/** A campaign's turns without end, a round of all its cells at a time. */
export function* endlessTurns(number) {
  const campaign = placeOf(number);
  for (let run = 1; ; run++)
    for (const { id } of playbook.scenarios)
      for (const arm of Object.values(playbook.arms))
        for (const turn of upTo(TURNS_A_RUN)) yield JSON.stringify(turnOf(campaign, number, id, arm, run, turn));
}

export const take = (iterator, count) => upTo(count).map(() => iterator.next().value);

/** Whole campaigns that hold at least this many turns. */
export function campaignsOfTurns(turns, first = 0) {
  return upTo(Math.ceil(turns / turnLines(0).length)).map((i) => turnLines(first + i - 1));
}

/** The turns, 24 reports of which one in a hundred fails, and the summary. */
export function campaignLines(number) {
  const { id, release, framework, transport } = placeOf(number);
  const reports = [...substrate.required, ...substrate.expectedRed].map((scenario) => ({
    scenario,
    pass: draw(`${id}/${scenario}`, 0, 99) > 0,
    ...(substrate.expectedRed.includes(scenario) && { actual_verdict: 'RED' }),
    agent_group: framework,
    tls_mode: transport,
  }));
  const summary = {
    campaign_id: id,
    agent_group: framework,
    ai_memory_git_ref: release,
    completed_at: timeOn(number, 3600),
    overall_pass: reports.every(({ pass }) => pass),
    scenarios: [],
  };
  return [...turnLines(number), ...[...reports, summary].map((record) => JSON.stringify(record))];
}

const CALLS = readFileSync(join(ROOT, 'examples/calls/tuning.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

export const dayOfCall = (number) => timeOn(Math.floor(number / CALLS_A_DAY)).slice(0, 10);

export function call(number) {
  const turns = CALLS[number % CALLS.length].turns.map(({ speaker, text }, i) => ({
    speaker,
    text,
    timestamp: timeOn(Math.floor(number / CALLS_A_DAY), (number % CALLS_A_DAY) * 600 + i * 5),
  }));
  return { id: callId(number), actor_id: `agent-${number % 4}`, turns };
}

export const callLines = (first, count) => upTo(count).map((i) => JSON.stringify(call(first + i - 1)));

/** The example calls' turns, one after another, as a single call. One speaker twice would be read as one turn. */
export function longCall(id, length) {
  const all = CALLS.flatMap(({ turns }) => turns);
  const spoken = all.filter(({ speaker }, i) => speaker !== all.at(i - 1).speaker);
  const turns = upTo(length).map((i) => {
    const { speaker, text } = spoken[(i - 1) % spoken.length];
    return { speaker, text, timestamp: timeOn(0, i * 5) };
  });
  return { id, actor_id: 'agent-0', turns };
}

/** A call as the bodies of its live requests. */
export function liveTurns(number) {
  const { id, actor_id, turns } = call(number);
  return turns.map((turn, i) => JSON.stringify({ session_id: id, request_id: `r${i}`, actor_id, ...turn }));
}
