import { sql } from 'kysely';
import { RULES_REVISION } from '#lib/domain/answers';
import { groupBy, sessionOfStream, sessionStream, type LedgerEvent } from '#lib/domain/events';
import { FINDING_RULES_VERSION } from '#lib/domain/findings';
import { canExtend, extendSession, newSession, POLICY, POLICIES_STREAM, READS_STREAM } from '#lib/domain/policy';
import type { Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import type { Projection } from '../projection.js';
import { queueAwaiting, queueRefolds, refoldSome, type Refold } from './refold.js';
import { readRegistry } from './registry.js';
import { readRows } from './rows.js';
import { saveSessions, storedSessions, type Change } from './save.js';
import { SESSION_TABLES, SESSION_VIEWS } from './schema.js';

/** Extends each session that it can, which reads none of its earlier events. The rest wait to be folded again. */
async function apply(tx: Database, batch: LedgerEvent[]): Promise<void> {
  const arrivals = [...groupBy(batch, ({ stream }) => sessionOfStream(stream))].flatMap(([id, events]) =>
    id === null ? [] : [{ id, events }],
  );
  const registry = await readRegistry(tx);
  const continued = arrivals.filter(({ events }) => events[0].streamPosition > 0).map(({ id }) => id);
  const stored = await storedSessions(tx, continued);

  const changes: Change[] = [];
  const refolds: Refold[] = [];
  for (const { id, events } of arrivals) {
    const before = stored.get(id) ?? newSession(id);
    const from = events[0].streamPosition;
    if (before.eventCount === from && canExtend(before, events))
      changes.push({ before, step: extendSession(before, events, registry) });
    else refolds.push({ id, length: from + events.length });
  }
  await saveSessions(tx, changes);
  await queueRefolds(tx, refolds);
  await insertRows(tx, 'speech_reads', batch.flatMap(readRows));
  if (batch.some(({ type }) => type === POLICY)) await queueAwaiting(tx, [...registry.keys()]);
}

/** Sessions, their turns, their counts by day, what the finding rules see in them, and who read them. */
export const sessionsProjection: Projection = {
  name: 'sessions',
  version: 5 + RULES_REVISION + FINDING_RULES_VERSION,
  streams: [sessionStream(''), POLICIES_STREAM, READS_STREAM],
  async create(tx) {
    for (const statement of SESSION_TABLES) await sql.raw(statement).execute(tx);
  },
  apply,
  refresh: refoldSome,
  views: SESSION_VIEWS,
};
