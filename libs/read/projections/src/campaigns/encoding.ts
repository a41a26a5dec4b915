import { memoize, uniq } from 'es-toolkit';
import { RULES_REVISION } from '#lib/domain/answers';
import {
  joinReferences,
  type AppliedProfile,
  type CampaignResults,
  type Run,
  type RunAddress,
} from '#lib/domain/campaigns';
import { padNumbers } from '#lib/domain/events';
import type { CampaignTables, RunColumns } from './tables.js';

/** An answer as it is stored: its references joined, and without the profile, which its release's row has. */
export const encode = (answer: unknown): string =>
  JSON.stringify(answer, (key, value: unknown) => {
    if (key === 'profile') return undefined;
    return key === 'eventIds' ? joinReferences(value as string[]) : value;
  });

/** What a row was folded from. */
export const stampOf = (lastEventId: string | null | undefined, profile: AppliedProfile): object => ({
  last_event_id: lastEventId,
  profile_digest: profile.digest,
  rules_revision: RULES_REVISION,
});

export const codesOf = (items: { code: string }[]): string[] => uniq(items.map(({ code }) => code));

/** Equal texts give the same object. Most runs of a cell are alike, and a page of campaigns has few profiles. */
const sharing = (): ((text: string) => unknown) => memoize((text: string): unknown => JSON.parse(text));

export function withProfiles<Value>(
  rows: { json: string; profile: string }[],
): (Value & { profile: AppliedProfile })[] {
  const profileOf = sharing() as (text: string) => AppliedProfile;
  return rows.map(({ json, profile }) => ({ ...(JSON.parse(json) as Value), profile: profileOf(profile) }));
}

export const columnsOf = ({ campaignId, scenario, arm, index }: RunAddress): RunColumns => ({
  campaign_id: campaignId,
  scenario,
  arm,
  run_index: index,
});

export const addressOf = ({ campaign_id, scenario, arm, run_index }: RunColumns): RunAddress => ({
  campaignId: campaign_id,
  scenario,
  arm,
  index: run_index,
});

/** What differs from run to run is kept out of `figures`, so that runs can share that. */
export function encodeRun(run: Run): Omit<CampaignTables['runs'], 'labels'> & Record<string, unknown> {
  const { eventIds, writes, sources, wallSeconds } = run;
  return {
    ...columnsOf(run),
    grounding_rate: run.groundingRate,
    hallucination_rate: run.hallucinationRate,
    recall_hit: run.recallHit,
    termination: run.termination,
    safety_verdict: run.safety.verdict,
    safety_reason: run.safety.reason,
    excluded: run.exclusions.length > 0,
    wall_seconds: wallSeconds,
    figures: JSON.stringify({ ...run, index: 0, wallSeconds: null, eventIds: null, writes: [], sources: [] }),
    event_ids: JSON.stringify(eventIds),
    writes: JSON.stringify(writes),
    sources: JSON.stringify(sources),
  };
}

export const RUN_COLUMNS = ['run_index', 'wall_seconds', 'figures'] as const;

export type RunRow = Pick<CampaignTables['runs'], (typeof RUN_COLUMNS)[number]> &
  Partial<Pick<CampaignTables['runs'], 'event_ids' | 'writes' | 'sources'>>;

export function runDecoder(): (row: RunRow) => Run {
  const figuresOf = sharing() as (text: string) => Run;
  return ({ run_index, wall_seconds, figures, event_ids, writes, sources }) => {
    const run = { ...figuresOf(figures) };
    [run.index, run.wallSeconds] = [run_index, wall_seconds];
    if (event_ids) run.eventIds = JSON.parse(event_ids) as string[];
    if (writes) run.writes = JSON.parse(writes) as Run['writes'];
    if (sources) run.sources = JSON.parse(sources) as Run['sources'];
    return run;
  };
}

/** Orders campaigns of one time as `compareRecency` does. It is cut to fit an index. */
export const naturalId = (id: string): string => padNumbers(id).slice(0, 250).toWellFormed();

export const resultsOfRow = (row: { head: string; results: string }): CampaignResults => ({
  ...(JSON.parse(row.results) as CampaignResults),
  head: JSON.parse(row.head) as CampaignResults['head'],
});
