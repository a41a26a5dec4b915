import type { Kysely } from 'kysely';
import type { Database } from '#lib/write/ledger';
import { problemTable } from '../problem-rows.js';

// The C collation gives pages the same order on every server. JSON is kept as text, which can hold any string.

const NAME = 'text collate "C" not null';
const RUN_ADDRESS = `campaign_id ${NAME}, scenario ${NAME}, arm ${NAME}, run_index int4 not null,
  primary key (campaign_id, scenario, arm, run_index)`;
const STAMP = 'last_event_id text, profile_digest text not null, rules_revision int4 not null';

export const CAMPAIGN_TABLES = [
  // Which events each unit is folded from, and whether it has to be folded again.
  `create table release_streams (
    id ${NAME} primary key, length int8 not null default 0, named bool not null default false,
    profile text not null, last_event_id text, stale bool not null default true)`,
  `create table campaign_streams (
    id ${NAME} primary key, length int8 not null, last_event_id text not null, last_received_at ${NAME},
    oldest_at ${NAME}, newest_run_at ${NAME}, positions int4[] not null, amendments int4[] not null,
    release ${NAME}, runs_profile text, runs_amendments int4 not null default 0, stale bool not null default true)`,
  'create index on campaign_streams (id) where stale',
  `create table run_streams (
    ${RUN_ADDRESS}, positions int4[] not null, newest_at ${NAME}, stale bool not null default true)`,
  'create index on run_streams (campaign_id, scenario, arm, run_index) where stale',

  // The answers.
  `create table runs (
    ${RUN_ADDRESS}, ${STAMP}, grounding_rate float8, hallucination_rate float8, recall_hit int4 not null,
    termination text not null, safety_verdict text not null, safety_reason text, excluded bool not null,
    wall_seconds float8, figures text not null, labels text not null, event_ids text not null, writes text not null,
    sources text not null)`,
  `create table cells (
    campaign_id ${NAME}, place int4, primary key (campaign_id, place), ${STAMP},
    counted jsonb not null, caveats text[] not null, answer text not null)`,
  `create table campaigns (
    id ${NAME} primary key, ${STAMP}, release ${NAME}, framework text, transport text, finished bool not null,
    stray_keys text[] not null, has_counted_runs bool not null, oldest_at ${NAME}, newest_at ${NAME},
    overview jsonb not null, listing text not null, head text not null, outcome text not null, details text not null,
    signals text not null, ranked_at ${NAME}, natural_id ${NAME}, passed bool not null, withdrawn bool not null,
    results text not null)`,
  'create index on campaigns (ranked_at, natural_id, id)',
  'create index on campaigns (release, ranked_at, natural_id, id)',
  'create index on campaigns (release, id)',
  'create index on campaigns using gin (stray_keys)',
  `create table releases (
    id ${NAME}, valid_from ${NAME}, primary key (id, valid_from), ${STAMP},
    profile text not null, overview jsonb not null, answer text not null, published text not null,
    histories text not null)`,
  ...problemTable('campaign_problems'),
];

/** Stands for the release of campaigns that name none. No name can be empty. */
export const NO_RELEASE = '';

export interface RunColumns {
  campaign_id: string;
  scenario: string;
  arm: string;
  run_index: number;
}

export interface ReleaseStream {
  id: string;
  length: number;
  /** Whether it has a profile or a published summary. Otherwise it is known only through its campaigns. */
  named: boolean;
  profile: string;
  last_event_id: string | null;
  stale: boolean;
}

export interface CampaignStream {
  id: string;
  length: number;
  last_event_id: string;
  last_received_at: string;
  /** The earliest time of any of its events, and the latest of any run's. */
  oldest_at: string;
  newest_run_at: string;
  /** Of its events that belong to no run. */
  positions: number[];
  /** Of those among them that can change a run: corrections and rejected turns. */
  amendments: number[];
  /** The release whose profile it is folded under. It is a guess until its runs have been folded once. */
  release: string;
  /** The digest of the profile, and the number of amending events, that its runs were last queued under. */
  runs_profile: string | null;
  runs_amendments: number;
  stale: boolean;
}

export interface RunStream extends RunColumns {
  positions: number[];
  newest_at: string;
  stale: boolean;
}

type Texts<Name extends string> = Record<Name, string>;

/** The columns that code reads. `overview` and the rest are for the SQL views. */
export interface CampaignTables {
  release_streams: ReleaseStream;
  campaign_streams: CampaignStream;
  run_streams: RunStream;
  runs: RunColumns & { wall_seconds: number | null; excluded: boolean } & Texts<
      'termination' | 'safety_verdict' | 'figures' | 'labels' | 'event_ids' | 'writes' | 'sources'
    >;
  cells: { campaign_id: string; place: number; answer: string };
  /** `framework` and `transport` are in lower case, for filters. */
  campaigns: { finished: boolean; has_counted_runs: boolean; stray_keys: string[] } & Texts<
    | 'id'
    | 'release'
    | 'framework'
    | 'transport'
    | 'oldest_at'
    | 'newest_at'
    | 'listing'
    | 'head'
    | 'outcome'
    | 'details'
    | 'signals'
    | 'results'
  >;
  /** A release has a row for each period between the times at which a silent campaign stops showing as running. */
  releases: Texts<'id' | 'valid_from' | 'profile' | 'answer' | 'published' | 'histories'>;
  campaign_problems: Texts<'fingerprint' | 'release' | 'problem' | 'occurrences'>;
}

export type Tables = Kysely<CampaignTables>;

/** For the projection, whose transaction chooses the schema. */
export const ownTables = (tx: Database): Tables => tx as unknown as Tables;

export const campaignTables = (db: Database): Tables => ownTables(db).withSchema('read_models');
