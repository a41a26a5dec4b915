import { sql } from 'kysely';
import { ERASURE, erasureDraft, isErased, sessionOfStream, sessionStream, type Draft } from '#lib/domain/events';
import { ERASURE_FINISHED, privacyDraft, sessionErasureDrafts, type PolicyRegistry } from '#lib/domain/policy';
import { keysErasedWith, textArray, uuidArray, type EventLog, type Ledger } from '#lib/write/ledger';
import { idsOf, publishKeys } from '../vault/key-topic.js';
import { onceInClear } from '../vault/unsealed.js';
import type { Vault } from '../vault/vault.js';
import type { StoredOrder } from './erasures.js';
import { recorded } from './privacy-stream.js';
import { sessionStreams } from './targets.js';

export interface Means {
  ledger: Ledger;
  log: EventLog;
  vault: Vault;
  registry: PolicyRegistry;
}

/** Gives the sessions that gained an event meanwhile, and must be tried again. */
async function closeSessions(
  { ledger, log, vault, registry }: Means,
  order: StoredOrder,
  ids: string[],
): Promise<string[]> {
  const again: string[] = [];
  for await (const streams of sessionStreams(ledger, ids)) {
    const open = streams.filter(({ events }) => !events.some(({ type }) => type === ERASURE));
    const keys = await vault.keysFor(
      open.map(({ id }) => ({ stream: sessionStream(id), type: ERASURE, identity: '' })),
    );
    const late = await onceInClear(
      ledger.db,
      open.map(({ id }) => sessionStream(id)),
      [],
    );
    const drafts = open.flatMap((session, i): Draft[] => {
      const key = keys[i];
      const why = { order: order.id, reason: order.reason, onceInClear: late.has(sessionStream(session.id)) };
      return typeof key === 'object' ? sessionErasureDrafts({ ...session, keyId: key.id }, registry, why) : [];
    });
    const missed = (await recorded(log, drafts, order.submitter)).filter(({ status }) => status === 'stale');
    again.push(...missed.flatMap(({ type, stream }) => (type === ERASURE ? (sessionOfStream(stream) ?? []) : [])));
  }
  return again;
}

async function closeRejections({ ledger, log, vault }: Means, order: StoredOrder): Promise<void> {
  const events = (await ledger.eventsById(order.rejections)).filter((event) => !isErased(event));
  // This seals those that are still in the clear.
  await vault.keysFor(events);
  const { rows } = await sql<{ id: string; stream: string; key_id: string }>`
    select id, stream, key_id from ledger_events
    where id = any(${uuidArray(idsOf(events))}) and key_id is not null order by shard, position`.execute(ledger.db);
  const late = await onceInClear(ledger.db, [], order.rejections);
  const drafts = rows.map(({ id, stream, key_id: keyId }) =>
    erasureDraft(stream, keyId, { order: order.id, reason: order.reason, event: id, onceInClear: late.has(id) }),
  );
  await recorded(log, drafts, order.submitter);
}

async function writeTombstones({ ledger, vault }: Means, order: StoredOrder): Promise<void> {
  if (!vault.topic) return;
  const sealing = sql`
    select distinct key_id from ledger_events where key_id is not null
      and (stream = any(${textArray(order.sessions.map(sessionStream))}) or id = any(${uuidArray(order.rejections)}))`;
  const { rows } = await keysErasedWith(sealing).execute(ledger.db);
  await publishKeys(vault.db, vault.topic, idsOf(rows));
}

/** Each step can be done twice, by two processes at once too, and the last says that none is left. */
export async function carryOut(means: Means, order: StoredOrder): Promise<void> {
  for (let ids = order.sessions; ids.length > 0;) ids = await closeSessions(means, order, ids);
  await closeRejections(means, order);
  await writeTombstones(means, order);
  means.vault.forget();
  await means.vault.scrub();
  await recorded(means.log, [privacyDraft(ERASURE_FINISHED, order.id, { order: order.id })], order.submitter);
}
