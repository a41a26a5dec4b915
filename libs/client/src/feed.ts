import { setTimeout as sleep } from 'node:timers/promises';
import { gql, type ResultOf, type RunQuery } from '#lib/domain/graphql';
import type { Patience } from './api-error.js';

const FEED = gql(`query ($after: String, $types: [String!], $stream: String, $first: Int) {
  events(after: $after, types: $types, stream: $stream, first: $first) {
    nodes { id type stream streamPosition identity occurredAt receivedAt submitter payload payloadEncoding withheld erased
      source { file line } fault { path message } conflictsWith { id } }
    pageInfo { hasNextPage endCursor } } }`);

export type FeedEvent = ResultOf<typeof FEED>['events']['nodes'][number];

export interface FeedPage {
  events: FeedEvent[];
  /** Store it once the events are handled, and pass it as `after` to go on from there. */
  cursor: string;
}

export interface FeedOptions extends Patience {
  after?: string | null;
  types?: string[];
  stream?: string;
  /** The most events in a page. */
  first?: number;
  /** Waits for new events at the end, until `signal` is aborted. */
  follow?: boolean;
  pollMs?: number;
}

/** A page is empty if the cursor moved over events that the filters leave out. */
export async function* feedPages(query: RunQuery, options: FeedOptions): AsyncGenerator<FeedPage, void> {
  const { types, stream, first, follow, pollMs = 1000, signal } = options;
  try {
    for (let { after } = options; !signal?.aborted;) {
      const { events } = await query(FEED, { after, types, stream, first });
      const { endCursor: cursor, hasNextPage } = events.pageInfo;
      if (cursor !== null && cursor !== after) yield { events: events.nodes, cursor };
      after = cursor ?? after;
      if (hasNextPage) continue;
      if (!follow) return;
      await sleep(pollMs, undefined, { signal });
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}
