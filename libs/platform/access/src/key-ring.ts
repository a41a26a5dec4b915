import { compareText, ProbativeError, sha256Hex, type Envelope } from '#lib/domain/events';
import {
  KEY_CREATED,
  KEY_REVOKED,
  keyRecordOf,
  KEYS_STREAM,
  restrictionsSchema,
  type KeyRecord,
} from './key-events.js';
import { SCOPES, type Principal, type Scope } from './principal.js';

export interface ApiKey extends Omit<KeyRecord, 'secretSha256' | 'restrictions'> {
  scopes: Scope[];
  /** Null unless it is bound to them. */
  actors: string[] | null;
  revokedAt: string | null;
}

export const refusal = (message: string): ProbativeError => new ProbativeError('UNAUTHENTICATED', message);

/** The keys that a run of events gives. It never forgets, so an event that comes again or late revives nothing. */
export class KeyRing {
  private readonly created = new Set<string>();
  private readonly byHash = new Map<string, KeyRecord>();
  private readonly revoked = new Map<string, string>();

  add(events: Envelope[]): void {
    for (const event of events) {
      const { stream, type, identity: id } = event;
      if (stream !== KEYS_STREAM) continue;
      if (type === KEY_REVOKED && !this.revoked.has(id)) this.revoked.set(id, event.occurredAt ?? event.receivedAt);
      if (type !== KEY_CREATED || this.created.has(id)) continue;
      this.created.add(id);
      const record = keyRecordOf(event);
      if (record && !this.byHash.has(record.secretSha256)) this.byHash.set(record.secretSha256, record);
    }
  }

  /** Revoked, expired and unreadable keys count: losing the last key must not open the store. */
  get everHadKey(): boolean {
    return this.created.size + this.revoked.size > 0;
  }

  /** Oldest first. */
  list(): ApiKey[] {
    return [...this.byHash.values()]
      .map((record) => this.keyOf(record))
      .sort((a, b) => compareText(a.createdAt, b.createdAt));
  }

  identify(secret: string, now: number): Principal {
    const record = this.byHash.get(sha256Hex(secret));
    if (!record) throw refusal('This key is not known.');
    const key = this.keyOf(record);
    if (key.revokedAt !== null) throw refusal(`This key was revoked at ${key.revokedAt}.`);
    if (Date.parse(key.expiresAt) <= now) throw refusal(`This key expired at ${key.expiresAt}.`);
    if (!restrictionsSchema.safeParse(record.restrictions ?? {}).success)
      throw refusal('This key has a restriction that only a newer version of Probative enforces. Upgrade this server.');
    return { name: `key:${key.id}:${key.name}`, scopes: key.scopes, ...(key.actors && { actors: key.actors }) };
  }

  private keyOf({ id, name, scopes, createdBy, createdAt, expiresAt, restrictions }: KeyRecord): ApiKey {
    const known = scopes.flatMap((wanted) => SCOPES.filter((scope) => scope === wanted));
    const actors = restrictionsSchema.safeParse(restrictions).data?.actors ?? null;
    return {
      id,
      name,
      scopes: known,
      actors,
      createdBy,
      createdAt,
      expiresAt,
      revokedAt: this.revoked.get(id) ?? null,
    };
  }
}
