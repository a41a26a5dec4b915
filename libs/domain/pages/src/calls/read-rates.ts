import { allNodes, CALL_RATES_QUERY, type CallRatesData, type RunQuery } from '#lib/domain/graphql';
import { UNNAMED_ACTOR, type CallParams } from './call-filter.js';

export type RateGroups = Record<'byActor' | 'total', CallRatesData[]>;

/** For one actor there is no total. */
export async function readRates(query: RunQuery, { from, to, actor }: CallParams): Promise<RateGroups> {
  const groups = (byActor: boolean, actor?: string): Promise<CallRatesData[]> =>
    allNodes(query, CALL_RATES_QUERY, { from, to, byActor, actor });
  if (actor === undefined) return { byActor: await groups(true), total: await groups(false) };
  if (actor !== UNNAMED_ACTOR) return { byActor: await groups(true, actor), total: [] };
  return { byActor: (await groups(true)).filter((rates) => rates.actor === null), total: [] };
}
