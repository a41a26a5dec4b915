import { uniq } from 'es-toolkit';
import { sql, type RawBuilder } from 'kysely';
import { compareStreams, mayStartLate, streamOfScope, type ExportScope, type Predicate } from '#lib/domain/verifier';
import { campaignOfStream, campaignStream, releaseStream } from '#lib/domain/campaigns';
import {
  chunksOf,
  ERASURE,
  isSessionStream,
  LEDGER_STREAM,
  REJECTION,
  sessionStream,
  WITNESSES_STREAM,
  type Cursor,
  type LedgerEvent,
} from '#lib/domain/events';
import { mayHoldSpeech } from '#lib/domain/kinds';
import { eventsBetween, textArray, type Database, type Ledger, type StreamRange } from '#lib/write/ledger';
import { DECISION, POLICIES_STREAM, RECORDED } from '#lib/domain/policy';
import { campaignReleases } from './campaign-releases.js';
import { evaluationsOfRelease } from './release-evaluations.js';

// The ledger only grows, so a cursor is a snapshot, and no transaction has to stay open to hold it.

export type StreamList = Predicate['streams'];

const EVENTS_AT_ONCE = 500;

const within = (cursor: Cursor): RawBuilder<boolean> => sql`position < (${cursor}::bigint[])[shard + 1]`;

async function selected(
  db: Database,
  scope: ExportScope,
  cursor: Cursor,
  releases: Map<string, string[]>,
): Promise<string[]> {
  if (scope.kind === 'window') {
    const time = sql`coalesce(occurred_at, received_at)`;
    const isInside = (at: RawBuilder<unknown>): RawBuilder<boolean> =>
      sql`${at} >= ${scope.from} and ${at} < ${scope.to}`;
    // As `beganAt` is derived. A session of rejections alone goes by their own times.
    const began = sql`coalesce(min(occurred_at) filter (where type = ${RECORDED} or place = 1), min(received_at))`;
    const { rows } = await sql<{ stream: string }>`
      select stream from (select distinct stream from ledger_events where ${within(cursor)} and ${isInside(time)}
        and stream <> ${WITNESSES_STREAM}) touched
      where not starts_with(stream, ${sessionStream('')}) or coalesce((
        select ${isInside(began)} from (
          select type, occurred_at, received_at, row_number() over (partition by type order by stream_position) as place
          from ledger_events
          where stream = touched.stream and ${within(cursor)} and type in (${DECISION}, ${RECORDED}) and conflicts_with is null
        ) turns), true)`.execute(db);
    return rows.map(({ stream }) => stream);
  }
  const campaigns =
    scope.kind === 'release'
      ? [...releases].flatMap(([campaign, own]) => (own.includes(scope.id) ? [campaign] : []))
      : [];
  return [streamOfScope(scope) ?? LEDGER_STREAM, ...campaigns.map(campaignStream)];
}

/** The streams of a scope, with the profiles and policies that they are read under. */
async function withRules(ledger: Ledger, scope: ExportScope, cursor: Cursor, touched: string[]): Promise<string[]> {
  const byCampaign =
    scope.kind === 'session' || scope.kind === 'evaluation'
      ? new Map<string, string[]>()
      : await campaignReleases(ledger, cursor, scope.kind === 'release' ? scope.id : null);
  const streams = [...touched, ...(await selected(ledger.db, scope, cursor, byCampaign))];
  const releases = streams.flatMap((stream) => byCampaign.get(campaignOfStream(stream) ?? '') ?? []);
  const policies = streams.some(isSessionStream) ? [POLICIES_STREAM] : [];
  const evaluations = scope.kind === 'release' ? await evaluationsOfRelease(ledger, scope.id) : [];
  return uniq([LEDGER_STREAM, ...policies, ...releases.map(releaseStream), ...streams, ...evaluations]);
}

/** The streams that have an event from one cursor to another, each with the place of the first. */
async function touchedBetween(db: Database, since: Cursor, cursor: Cursor): Promise<Map<string, number>> {
  const { rows } = await sql<{ stream: string; first: number }>`
    select stream, min(stream_position) as first from ${eventsBetween(since, cursor)} group by stream`.execute(db);
  return new Map(rows.map(({ stream, first }) => [stream, first]));
}

/** In the order of a bundle. A stream with no event before the cursor is left out. */
export async function streamsOf(ledger: Ledger, scope: ExportScope, cursor: Cursor): Promise<StreamList> {
  const touched =
    scope.kind === 'period' ? await touchedBetween(ledger.db, scope.since, cursor) : new Map<string, number>();
  const query =
    scope.kind === 'all'
      ? sql<
          StreamList[number]
        >`select stream as name, max(stream_position) + 1 as length from ledger_events where ${within(cursor)} group by stream`
      : sql<StreamList[number]>`
          select name, last.stream_position + 1 as length
          from unnest(${textArray(await withRules(ledger, scope, cursor, [...touched.keys()]))}) as wanted (name)
          cross join lateral (
            select stream_position from ledger_events where stream = wanted.name and ${within(cursor)} order by stream_position desc limit 1
          ) last`;
  return (await query.execute(ledger.db)).rows
    .map((stream) =>
      mayStartLate(stream.name) && touched.get(stream.name) ? { ...stream, from: touched.get(stream.name) } : stream,
    )
    .sort((a, b) => compareStreams(a.name, b.name));
}

async function streamsWith(
  db: Database,
  streams: StreamList,
  type: string,
  place: RawBuilder<boolean>,
): Promise<string[]> {
  const { rows } = await sql<{ stream: string }>`
    select distinct stream from ledger_events
    where type = ${sql.lit(type)} and ${place} and stream = any(${textArray(streams.map(({ name }) => name))})`.execute(
    db,
  );
  return rows.map(({ stream }) => stream);
}

/** Those of the streams whose events before the cursor may give speech. */
export async function streamsWithSpeech(db: Database, streams: StreamList, cursor: Cursor): Promise<string[]> {
  const erased = new Set(await streamsWith(db, streams, ERASURE, within(cursor)));
  const isLeft = (stream: string): boolean => !isSessionStream(stream) || !erased.has(stream);
  const spoken = streams.flatMap(({ name }) => (mayHoldSpeech({ stream: name }) ? [name] : []));
  return uniq([...spoken, ...(await streamsWith(db, streams, REJECTION, within(cursor)))]).filter(isLeft);
}

export const streamsErasedSince = (db: Database, streams: StreamList, cursor: Cursor): Promise<string[]> =>
  streamsWith(db, streams, ERASURE, sql`not ${within(cursor)}`);

function* rangesOf(streams: StreamList): Generator<Required<StreamRange>> {
  for (const { name, length, from: first = 0 } of streams) {
    for (let from = first; from < length; from += EVENTS_AT_ONCE)
      yield { stream: name, from, to: Math.min(from + EVENTS_AT_ONCE, length) };
  }
}

/** The streams' events in order, a bounded number at a time. */
export async function* eventsOf(ledger: Ledger, streams: StreamList): AsyncGenerator<LedgerEvent[]> {
  for (const ranges of chunksOf(rangesOf(streams), EVENTS_AT_ONCE, ({ from, to }) => to - from)) {
    const read = await ledger.readStreams(ranges);
    yield uniq(ranges.map(({ stream }) => stream)).flatMap((stream) => read.get(stream) ?? []);
  }
}
