import { uniq } from 'es-toolkit';
import { sql } from 'kysely';
import {
  chainKey,
  conflictKey,
  ERASURE,
  erasureLink,
  groupBy,
  identityKey,
  isSessionStream,
  sameContent,
  type Details,
  type Envelope,
  type PriorState,
} from '#lib/domain/events';
import { LAST_OF_CHAIN } from './chains.js';
import { textArray, uuidArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { contentsByKey } from './event-rows.js';

type Row =
  | { kind: 'stored'; key: string; id: string; details: string; data: Buffer }
  | { kind: 'keyless'; id: string }
  | { kind: 'length'; stream: string; type: string; length: number }
  | { kind: 'end'; stream: string; type: string; id: string; details: string };

/** One statement, unless there may be conflicts. A writer must lock the shards first. */
export async function priorState(tx: Database, envelopes: Envelope[]): Promise<PriorState & { lacksKey: boolean }> {
  const streams = uniq(envelopes.map(({ stream }) => stream));
  const chained = envelopes.filter(({ details }) => details.follows !== undefined);
  const chains = [...groupBy(chained, chainKey).values()].map(([link]) => link);
  const sealedIn = new Map(envelopes.flatMap(({ seal, stream }) => (seal ? [[seal.keyId, stream]] : [])));
  const erasures = [...sealedIn]
    .filter(([, stream]) => !isSessionStream(stream))
    .map(([keyId, stream]) => ({ keyId, key: identityKey(erasureLink(stream, keyId)) }));
  const keys = [...uniq(envelopes.map(identityKey)), ...erasures.map(({ key }) => key)];
  const keyless = sql`union all
    select 'keyless', null, wanted.id, null, null, null, null, null from unnest(${uuidArray([...sealedIn.keys()])}) as wanted (id)
    where (select id from vault.data_keys where id = wanted.id) is null`;
  // The lateral limits keep these index probes, however stale the planner's statistics are.
  const { rows } = await sql<Row>`
    select 'stored' as kind, e.*, null as stream, null as type, null::bigint as length
    from unnest(${uuidArray(keys)}) as wanted (key)
    cross join lateral (select key, id, details, data from ledger_events where key = wanted.key limit 1) e
    union all
    select 'end', null, e.id, e.details, null, e.stream, e.type, null
    from unnest(${textArray(chains.map(({ stream }) => stream))}, ${textArray(chains.map(({ type }) => type))}) as wanted (stream, type)
    cross join lateral (${LAST_OF_CHAIN}) e
    union all
    select 'length', null, null, null, null, wanted.stream, e.type, e.stream_position + 1
    from unnest(${textArray(streams)}) as wanted (stream)
    cross join lateral (
      select type, stream_position from ledger_events where stream = wanted.stream order by stream_position desc limit 1
    ) e
    ${sealedIn.size > 0 ? keyless : sql``}
  `.execute(tx);

  const prior: PriorState = {
    stored: new Map(),
    streamLengths: new Map(),
    chainEnds: new Map(),
    erased: new Set(),
  };
  for (const row of rows) {
    if (row.kind === 'length') {
      prior.streamLengths.set(row.stream, row.length);
      // Nothing follows a session's erasure, so it is the last of its stream.
      if (row.type === ERASURE && isSessionStream(row.stream)) prior.erased.add(row.stream);
    } else if (row.kind === 'end') prior.chainEnds.set(chainKey(row), { id: row.id, details: detailsOf(row) });
    else if (row.kind === 'stored')
      prior.stored.set(row.key.replaceAll('-', ''), { id: row.id, data: row.data, details: detailsOf(row) });
  }
  for (const { keyId, key } of erasures) if (prior.stored.has(key)) prior.erased.add(keyId);
  const conflicts = await contentsByKey(
    tx,
    envelopes.filter((each) => mayRepeatConflict(each, prior)).map(conflictKey),
  );
  for (const [key, content] of conflicts) prior.stored.set(key, content);
  return { ...prior, lacksKey: rows.some(({ kind }) => kind === 'keyless') };
}

const detailsOf = ({ details }: { details: string }): Details => JSON.parse(details) as Details;

function mayRepeatConflict(envelope: Envelope, { stored, streamLengths }: PriorState): boolean {
  const { details, stream } = envelope;
  // An earlier batch may have kept it as a conflict, because it could not follow.
  if (details.follows !== undefined && details.keepIfStale && streamLengths.has(stream)) return true;
  const first = stored.size > 0 ? stored.get(identityKey(envelope)) : undefined;
  return first !== undefined && !sameContent(first, envelope);
}
