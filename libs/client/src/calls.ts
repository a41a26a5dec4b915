import {
  allNodes,
  CALL_COUNT_QUERY,
  CALL_QUERY,
  CALL_RATES_QUERY,
  CALL_TURNS_QUERY,
  CALLS_QUERY,
  type CallData,
  type CallDetail,
  type CallRatesData,
  type SessionFilter,
  type VariablesOf,
} from '#lib/domain/graphql';
import type { ApiClient } from './api-client.js';
import { ApiError } from './api-error.js';

/** Newest first, with the number that match. */
export async function readCalls(
  api: ApiClient,
  filter: SessionFilter | null,
  limit = Infinity,
): Promise<{ total: number; calls: CallData[] }> {
  const calls: CallData[] = [];
  for await (const { nodes } of api.pages(CALLS_QUERY, { filter })) {
    if (calls.push(...nodes) < limit) continue;
    return { total: (await api.query(CALL_COUNT_QUERY, { filter })).sessionCount, calls: calls.slice(0, limit) };
  }
  return { total: calls.length, calls };
}

export async function readCall(api: ApiClient, id: string): Promise<CallDetail> {
  const { session } = await api.query(CALL_QUERY, { id });
  if (!session) throw new ApiError('NOT_FOUND', `There is no call "${id}". \`probative calls\` lists them.`);
  return { ...session, turns: await allNodes(api.query, CALL_TURNS_QUERY, { id }) };
}

/** For one actor there is no total. */
export async function readCallRates(
  api: ApiClient,
  request: Omit<VariablesOf<typeof CALL_RATES_QUERY>, 'byActor' | 'after'>,
): Promise<Record<'byActor' | 'total', CallRatesData[]>> {
  const groups = (byActor: boolean): Promise<CallRatesData[]> =>
    allNodes(api.query, CALL_RATES_QUERY, { ...request, byActor });
  return { byActor: await groups(true), total: request.actor == null ? await groups(false) : [] };
}
