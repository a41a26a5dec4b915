import { randomBytes } from 'node:crypto';
import { uniq } from 'es-toolkit';
import { isName, ProbativeError, sha256Hex, type Draft } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import type { EventLog } from '#lib/write/ledger';
import { creationDraft, revocationDraft } from './key-events.js';
import type { ApiKey } from './key-ring.js';
import type { KeyWatch } from './key-watch.js';
import { PARTY_SCOPES } from './party.js';

export const KEY_PREFIX = 'pbk_';

/** A change takes effect once it is durable. Waiting for a projector only lets the caller find it in the feed. */
const RECORDING_WAIT_MS = 5000;

/** Creates, revokes and lists keys. Each change is an event, so it goes wherever the ledger goes. */
export class ApiKeys {
  constructor(
    private readonly watch: KeyWatch,
    private readonly log: EventLog,
  ) {}

  /** The secret is returned here and is never stored. */
  async create(
    wanted: Pick<ApiKey, 'name' | 'scopes' | 'createdBy' | 'expiresAt'> & { actors?: string[] | null },
  ): Promise<{ key: ApiKey; secret: string }> {
    const { name, scopes, createdBy, expiresAt } = wanted;
    if (!isName(name))
      throw new ProbativeError('BAD_INPUT', "A key's name must be 1 to 200 characters, with no control characters.");
    if (scopes.length === 0) throw new ProbativeError('BAD_INPUT', 'A key needs at least one scope.');
    const actors = wanted.actors ? uniq(wanted.actors) : null;
    if (actors && (actors.length === 0 || !actors.every(isName)))
      throw new ProbativeError('BAD_INPUT', "A key is bound to one or more actors' ids, or to none at all.");
    if (actors && !scopes.every((scope) => PARTY_SCOPES.includes(scope)))
      throw new ProbativeError('BAD_INPUT', `A key that is bound to actors can have only ${PARTY_SCOPES.join(', ')}.`);
    if (Date.parse(expiresAt) <= Date.now())
      throw new ProbativeError('BAD_INPUT', 'A new key must expire in the future.');
    const id = randomBytes(6).toString('hex');
    const secret = `${KEY_PREFIX}${id}_${randomBytes(32).toString('base64url')}`;
    const key = { id, name, scopes: uniq(scopes), createdBy, createdAt: new Date().toISOString(), expiresAt };
    await this.append(
      creationDraft({ ...key, secretSha256: sha256Hex(secret), ...(actors && { restrictions: { actors } }) }),
      createdBy,
    );
    return { key: { ...key, actors, revokedAt: null }, secret };
  }

  async revoke(id: string, revokedBy: string): Promise<ApiKey> {
    const key = (await this.list()).find((candidate) => candidate.id === id);
    if (!key) throw new ProbativeError('NOT_FOUND', 'There is no key with this id. `probative keys list` shows them.');
    if (key.revokedAt !== null) return key;
    const revokedAt = new Date().toISOString();
    await this.append(revocationDraft(id, revokedAt), revokedBy);
    return { ...key, revokedAt };
  }

  async list(): Promise<ApiKey[]> {
    return (await this.watch.latest()).list();
  }

  private async append(draft: Draft, submitter: string): Promise<void> {
    const envelopes = admit([draft], submitter);
    await this.log.append(envelopes, { wait: true, timeoutMs: RECORDING_WAIT_MS });
    this.watch.ring.add(envelopes);
  }
}
