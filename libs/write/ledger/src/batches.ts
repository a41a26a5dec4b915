import { sql, type RawBuilder } from 'kysely';
import { liesWithin, ProbativeError, type Cursor, type LedgerEvent } from '#lib/domain/events';
import { integerArray, textArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { selectEvents, type EventForm } from './event-rows.js';

const BATCH_BYTES = 4 * 1024 * 1024;

export interface BatchRequest {
  from: Cursor;
  to: Cursor;
  /** Only the events of streams whose names begin with one of these are loaded. */
  streams: string[];
  /** Events that are passed over count too. */
  maxEvents: number;
  form?: EventForm;
}

/** The lateral join keeps this an index scan of each shard's range, however stale the planner's statistics are. */
export const eventsBetween = (from: Cursor, to: Cursor): RawBuilder<unknown> => sql`
  unnest(${integerArray(from)}, ${integerArray(to)}) with ordinality as s (start, stop, number)
  cross join lateral (
    select * from ledger_events where shard = s.number - 1 and position >= s.start and position < s.stop
    order by position offset 0
  ) e`;

/** Lower shards go first. */
function capped({ from, to, maxEvents }: BatchRequest): Cursor {
  let room = maxEvents;
  return from.map((start, shard) => {
    const count = Math.min((to[shard] ?? 0) - start, room);
    room -= count;
    return start + count;
  });
}

function gapError(shard: number, position: number): ProbativeError {
  const message = `Shard ${shard} has a gap at or after position ${position}: events were removed from the database.`;
  return new ProbativeError('CONFLICT', message);
}

/** The next events after a cursor, bounded by count and by bytes, and the cursor that follows them. */
export async function readBatch(db: Database, request: BatchRequest): Promise<{ events: LedgerEvent[]; end: Cursor }> {
  const { from, to, streams } = request;
  if (liesWithin(to, from)) return { events: [], end: from };
  const wanted = sql`stream ^@ any(${textArray(streams)})`;
  // `offset 0` measures each payload before the sort, which would otherwise carry it.
  const { rows: spans } = await sql<{ shard: number; count: number; stop: number; wanted: boolean }>`
    select shard, count(*), max(position) + 1 as stop, bool_or(bytes is not null) as wanted from (
      select *, sum(bytes) over (order by shard, position rows between unbounded preceding and 1 preceding) as bytes_before
      from (
        select shard, position, case when ${wanted} then octet_length(data) end as bytes
        from ${eventsBetween(from, capped(request))} offset 0
      ) sizes
    ) sums where coalesce(bytes_before, 0) < ${BATCH_BYTES} group by shard`.execute(db);

  const end = [...from];
  for (const { shard, count, stop } of spans) {
    if (stop - count !== from[shard]) throw gapError(shard, from[shard] ?? 0);
    end[shard] = stop;
  }
  const unfinished = from.findIndex((start, shard) => start < (to[shard] ?? 0));
  if (spans.length === 0) throw gapError(unfinished, from[unfinished] ?? 0);
  if (!spans.some((span) => span.wanted)) return { events: [], end };
  return { events: await selectEvents(db, sql`${eventsBetween(from, end)} where ${wanted}`, request.form), end };
}
