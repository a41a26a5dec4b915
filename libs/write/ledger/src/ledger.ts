import {
  groupBy,
  identityKey,
  LEDGER_STREAM,
  type Draft,
  leafHashOf,
  lineageOf,
  ProbativeError,
  type Cursor,
  type LedgerEvent,
  type Lineage,
} from '#lib/domain/events';
import { EMPTY_TREE, extendTree, rootOf } from '#lib/domain/proofs';
import { sql } from 'kysely';
import { readBatch } from './batches.js';
import { integerArray, textArray, uuidArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import type { EventLog } from './event-log.js';
import { contentsByKey, selectEvents, type EventForm } from './event-rows.js';
import { readFeed, type FeedPage, type FeedRequest } from './feed.js';
import { chainPlaces, type ChainLink, type ChainPlace } from './chains.js';
import { GroupCommit } from './group-commit.js';
import { History } from './history.js';
import { shardSizes, treeOfRow, type ShardRoot } from './shard-trees.js';

export interface StreamRange {
  stream: string;
  from?: number;
  /** Exclusive. */
  to?: number;
}

export interface ProjectionFailure {
  stream: string;
  eventId: string;
  projection: string;
  message: string;
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const SCAN_ROWS = 2000;

/** Reads the ledger. `record` is the only writer. */
export class Ledger {
  private readonly chainReads = new GroupCommit<ChainLink, ChainPlace>(
    SCAN_ROWS,
    () => 1,
    (links) => chainPlaces(this.db, links),
  );

  constructor(readonly db: Database) {}

  async lineage(): Promise<Lineage> {
    const lineage = lineageOf(await this.readStream(LEDGER_STREAM));
    if (lineage) return lineage;
    throw new ProbativeError('UNAVAILABLE', 'The ledger has not recorded its first event yet. Try again shortly.');
  }

  /** The drafts whose identity the ledger does not have yet. */
  async withoutStored(drafts: Draft[]): Promise<Draft[]> {
    const stored = await contentsByKey(this.db, drafts.map(identityKey));
    return drafts.filter((draft) => !stored.has(identityKey(draft)));
  }

  /** The event with this identity, and the last of its chain. Look-ups that are made together share a statement. */
  async chainPlace(wanted: ChainLink): Promise<ChainPlace> {
    const [place] = await this.chainReads.add([wanted]);
    return place ?? { own: null, last: null };
  }

  cursor(): Promise<Cursor> {
    return shardSizes(this.db);
  }

  async roots(): Promise<ShardRoot[]> {
    const rows = await this.db
      .selectFrom('ledger_shards')
      .select(['shard', 'size', 'frontier'])
      .orderBy('shard')
      .execute();
    return rows.map(treeOfRow).map(({ shard, size, hashes }) => ({ shard, size, root: rootOf(hashes) }));
  }

  eventsById(ids: readonly string[]): Promise<LedgerEvent[]> {
    return selectEvents(this.db, sql`ledger_events e where id = any(${uuidArray(ids.filter((id) => UUID.test(id)))})`);
  }

  async eventsAt(stream: string, positions: number[]): Promise<LedgerEvent[]> {
    const ranges = positions.map((from) => ({ stream, from, to: from + 1 }));
    return (await this.readStreams(ranges)).get(stream) ?? [];
  }

  eventsOfType(stream: string, type: string): Promise<LedgerEvent[]> {
    const matching = sql`stream = ${stream} and type = ${type}`;
    return selectEvents(this.db, sql`ledger_events e where ${matching} order by stream_position`);
  }

  async streamLength(stream: string): Promise<number> {
    const { rows } = await sql<{ length: number }>`
      select coalesce(max(stream_position) + 1, 0) as length from ledger_events where stream = ${stream}`.execute(
      this.db,
    );
    return rows[0]?.length ?? 0;
  }

  async readStream(stream: string, from = 0): Promise<LedgerEvent[]> {
    return (await this.readStreams([{ stream, from }])).get(stream) ?? [];
  }

  /** Streams with no event in their range are absent from the result. */
  async readStreams(ranges: StreamRange[]): Promise<Map<string, LedgerEvent[]>> {
    if (ranges.length === 0) return new Map();
    const source = sql`
      unnest(
        ${textArray(ranges.map(({ stream }) => (stream.includes('\0') ? '' : stream)))},
        ${integerArray(ranges.map(({ from }) => from ?? 0))},
        ${integerArray(ranges.map(({ to }) => to ?? Number.MAX_SAFE_INTEGER))}
      ) as wanted (stream, start, stop)
      cross join lateral (
        select * from ledger_events
        where stream = wanted.stream and stream_position >= wanted.start and stream_position < wanted.stop
        order by stream_position offset 0
      ) e`;
    return groupBy(await selectEvents(this.db, source), (event) => event.stream);
  }

  /** One shard in order, up to a size, in batches of bounded weight. No connection is held between batches. */
  async *scan(shard: number, size: number, start = 0, form?: EventForm): AsyncGenerator<LedgerEvent[]> {
    const at = (position: number): Cursor => [...new Array<number>(shard).fill(0), position];
    for (let from = start; from < size;) {
      const { events } = await readBatch(this.db, {
        from: at(from),
        to: at(size),
        streams: [''],
        maxEvents: SCAN_ROWS,
        form,
      });
      yield events;
      from += events.length;
    }
  }

  /** A shard's root at a size, from its events alone. Of stored hashes, only a sealed event's of its content is trusted. */
  async recomputeRoot(shard: number, size: number): Promise<Buffer> {
    let tree = EMPTY_TREE;
    for await (const events of this.scan(shard, size, 0, 'stored'))
      ({ tree } = extendTree(tree, events.map(leafHashOf)));
    return rootOf(tree.hashes);
  }

  /** The log tells a database that is behind its topic from one that has lost what the cursor had passed. */
  async feed(request: FeedRequest, log?: EventLog): Promise<FeedPage> {
    return readFeed(this.db, new History(this.db, log), await this.cursor(), request);
  }

  projectionFailures(streams: readonly string[]): Promise<ProjectionFailure[]> {
    return this.db
      .selectFrom('projection_failures')
      .select(['stream', 'event_id as eventId', 'projection', 'message'])
      .where(sql<boolean>`stream = any(${textArray([...streams])})`)
      .execute();
  }
}
