import { uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { chunksOf, identityKey, isSessionStream, ProbativeError, type Envelope } from '#lib/domain/events';
import { normalSubject } from '#lib/domain/policy';
import {
  GroupCommit,
  isTransient,
  readMasterKeys,
  scrubFiles,
  unwrapKey,
  uuidArray,
  type ChainLink,
  type Database,
  type DataKey,
} from '#lib/write/ledger';
import { currentMaster, findOrMakeKeys, type KeyRow } from './key-rows.js';
import { fetchKeys, idsOf, KEYS_AT_ONCE, publishKeys, type KeyTopic } from './key-topic.js';
import { sealInPlace } from './seal-in-place.js';
import type { Owner } from './unsealed.js';

/** `unsealed` is for what a topic already holds in the clear: its later events must be comparable with those. */
export type KeyState = DataKey | 'erased' | 'unsealed';

/** Its key makes the digests of subjects, and the names of rejections. It is never erased. */
const INDEX: Owner = { name: 'index', stream: '', eventKey: null };

/** Long enough to span a live call's pauses. Only writers use these, and `record` refuses an erased one. */
const REMEMBERED = { max: 10_000, ttl: 60_000 };

/** Gives writers their data keys. */
export class Vault {
  /** Keys that this process has made, and has sealed nothing with. */
  private readonly unused = new WeakSet<DataKey>();
  private readonly remembered = new LRUCache<string, DataKey>(REMEMBERED);
  private readonly lookUps = new GroupCommit<Owner, KeyState>(
    KEYS_AT_ONCE,
    () => 1,
    (owners) => this.lookUp(owners),
  );
  private master: string | null = null;

  constructor(
    readonly db: Database,
    readonly masterFile: string,
    readonly topic: KeyTopic | null,
    private readonly isEmbedded: boolean,
  ) {}

  /** In order. A key is durable, and on the key topic, before it is given. */
  async keysFor(links: ChainLink[]): Promise<KeyState[]> {
    const owners = await this.ownersOf(links);
    const keys = await this.keysOf(uniqBy(owners, ({ name }) => name));
    return owners.map(({ name }) => keys.get(name) as KeyState);
  }

  async subjectDigest(reference: string): Promise<string> {
    return (await this.indexKey()).digest('subject', normalSubject(reference));
  }

  /** Seals all that is stored of these events' owners. Gives the number of events. */
  async sealOwnersOf(links: ChainLink[]): Promise<number> {
    const owners = uniqBy(await this.ownersOf(links), ({ name }) => name);
    return this.sealStored(owners);
  }

  /** Another database may be fed by the same topics, and its writers' keys are then only on the key topic. */
  async fetchKeysOf(envelopes: Envelope[]): Promise<void> {
    const ids = new Set(envelopes.flatMap(({ seal }) => seal?.keyId ?? []));
    if (!this.topic || ids.size === 0) return;
    const { rows } = await sql`select from vault.data_keys where id = any(${uuidArray([...ids])})`.execute(this.db);
    if (rows.length < ids.size) await fetchKeys(this.db, this.topic);
  }

  /** True if this process made the key, and has not used it before. */
  markUsed(key: DataKey): boolean {
    return this.unused.delete(key);
  }

  /** Rids an embedded store's files of what was sealed in place since the last time. A server's are out of reach. */
  async scrub(): Promise<void> {
    if (!this.isEmbedded) return;
    const { rows } = await sql<{ id: string }>`select id from vault.unscrubbed_sealings`.execute(this.db);
    if (rows.length === 0) return;
    await scrubFiles(this.db);
    await sql`delete from vault.unscrubbed_sealings where id = any(${uuidArray(idsOf(rows))})`.execute(this.db);
  }

  forget(): void {
    this.remembered.clear();
  }

  private async sealStored(owners: Owner[]): Promise<number> {
    return sealInPlace(this.db, owners, await this.readMaster(), { scrubLater: this.isEmbedded });
  }

  private async indexKey(): Promise<DataKey> {
    const key = (await this.keysOf([INDEX])).get(INDEX.name);
    if (typeof key === 'object') return key;
    throw new ProbativeError('CONFLICT', "The vault's index key is gone. Restore the vault from a backup.");
  }

  private async ownersOf(links: ChainLink[]): Promise<Owner[]> {
    const index = links.every(({ stream }) => isSessionStream(stream)) ? null : await this.indexKey();
    return links.map((link) => {
      const { stream } = link;
      if (!index || isSessionStream(stream)) return { name: stream, stream, eventKey: null };
      const eventKey = identityKey(link);
      return { name: `rejection/${index.digest('rejection', eventKey)}`, stream, eventKey };
    });
  }

  private async keysOf(owners: Owner[]): Promise<Map<string, KeyState | undefined>> {
    const keys = new Map<string, KeyState | undefined>(owners.map(({ name }) => [name, this.remembered.get(name)]));
    const unknown = owners.filter(({ name }) => !keys.get(name));
    for (const chunk of chunksOf(unknown, KEYS_AT_ONCE)) {
      const found = await this.lookUps.add(chunk);
      chunk.forEach(({ name }, i) => keys.set(name, found[i]));
    }
    return keys;
  }

  private async lookUp(owners: Owner[]): Promise<KeyState[]> {
    const found = new Map<string, KeyState>();
    let lacking = uniqBy(owners, ({ name }) => name);
    for (let master = this.master ?? (await this.readMaster()); ; master = await this.readMaster()) {
      const made = await findOrMakeKeys(this.db, lacking, master).catch(async (error: unknown) => {
        // A rotation may have retired it since it was read.
        if (isTransient(error) || (await this.readMaster()) === master) throw error;
      });
      if (!made) continue;
      const { keys, unsealed } = made;
      if (this.topic) await publishKeys(this.db, this.topic, idsOf(keys.filter(({ published }) => !published)));
      for (const row of keys) found.set(row.owner, this.remember(row));
      const stored = lacking.filter(({ name }) => unsealed.has(name));
      if (this.topic) for (const { name } of stored) found.set(name, 'unsealed');
      else if (stored.length > 0) await this.sealStored(stored);
      lacking = lacking.filter(({ name }) => !found.has(name));
      if (lacking.length === 0) return owners.map(({ name }) => found.get(name) as KeyState);
    }
  }

  private remember(row: KeyRow): KeyState {
    const key = row.made ?? unwrapKey(row);
    if (!key) return 'erased';
    this.remembered.set(row.owner, key);
    if (row.made) this.unused.add(key);
    return key;
  }

  /** A vault takes its first master with its first key, so a store that has sealed nothing is tied to none. */
  private async readMaster(): Promise<string> {
    this.master = await currentMaster(this.db);
    if (this.master !== null) return this.master;
    // A call that the topic holds in the clear must be seen, or it would be given a key and stored twice.
    await this.topic?.assertRecorded(this.db);
    await sql`
      insert into vault.master_keys select ${readMasterKeys(this.masterFile).at(-1)?.id}
      where not exists (select from vault.master_keys) on conflict do nothing`.execute(this.db);
    return this.readMaster();
  }
}
