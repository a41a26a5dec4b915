import { sql } from 'kysely';
import type { ChainLink } from '#lib/write/ledger';
import { UNSEALED } from './unsealed.js';
import type { Vault } from './vault.js';

const EVENTS_AT_ONCE = 1000;

/** Seals every stored event that should be, whole sessions at a time. Gives their number. It can be cut short and run again. */
export async function sealStored(vault: Vault): Promise<number> {
  for (let [count, from] = [0, '']; ;) {
    const { rows } = await sql<ChainLink>`
      select stream, type, identity from ledger_events where ${UNSEALED} and stream >= ${from}
      order by stream limit ${EVENTS_AT_ONCE}`.execute(vault.db);
    const last = rows.at(-1);
    if (!last) return vault.scrub().then(() => count);
    count += await vault.sealOwnersOf(rows);
    from = last.stream;
  }
}
