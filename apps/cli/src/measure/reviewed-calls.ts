import { partition } from 'es-toolkit';
import { readCalls, type ApiClient } from '#lib/client';
import { listOf, ProbativeError, type LedgerEvent } from '#lib/domain/events';
import { allNodes, gql } from '#lib/domain/graphql';
import { reviewedCall, type CorpusCall } from '#lib/domain/policy';
import { warn } from '../output.js';

const EVENTS = gql(`query ($id: ID!, $after: String) { owner: session(id: $id) { page: events(after: $after) {
  nodes { id type stream identity shard position streamPosition occurredAt receivedAt submitter conflictsWith { id } payload }
  pageInfo { hasNextPage endCursor } } } }`);

async function streamOf(api: ApiClient, id: string): Promise<LedgerEvent[]> {
  return (await allNodes(api.query, EVENTS, { id })).map(({ payload, identity, conflictsWith, ...event }) => {
    if (payload === null || identity === null)
      throw new ProbativeError('FORBIDDEN', 'Scoring reviewed calls reads their speech, which needs the scope "text".');
    // The API gives no details, so a recorded event is read in any spelling.
    const content = { data: Buffer.from(payload), details: { spelling: 'loose' as const }, salt: Buffer.alloc(0) };
    return { ...event, ...content, identity, conflictsWith: conflictsWith?.id ?? null };
  });
}

/** Every stored call with a review that counts. */
export async function readReviewedCalls(api: ApiClient): Promise<CorpusCall[]> {
  const calls: CorpusCall[] = [];
  const [erased, held] = partition((await readCalls(api, { reviewed: true })).calls, (call) => call.erased);
  if (erased.length > 0) warn(`Left out, as their speech is erased: ${listOf(erased.map(({ id }) => id))}.`);
  for (const { id } of held) calls.push(reviewedCall(id, await streamOf(api, id)));
  if (calls.length > 0) return calls;
  throw new ProbativeError(
    'NOT_FOUND',
    'No call with speech has a review that counts. `probative review` makes and approves them.',
  );
}
