import { omit } from 'es-toolkit';
import { isErased, ProbativeError, type Envelope, type Outcome } from '#lib/domain/events';
import { subjectDraft } from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import {
  ForwardingLog,
  isTransient,
  type AppendOptions,
  type ChainLink,
  type Database,
  type EventLog,
} from '#lib/write/ledger';
import { isSealing, missingMasterKey } from './vault/open-vault.js';
import { needsSealing } from './vault/unsealed.js';
import type { KeyState, Vault } from './vault/vault.js';

const RECHECK_MS = 1000;

export const erasedRefusal = (stream: string): ProbativeError =>
  new ProbativeError('CONFLICT', `${stream} was erased, so nothing more of it is stored.`);

export function refuseErased<Event extends Envelope>(events: Event[]): Event[] {
  const erased = events.find(isErased);
  if (erased) throw erasedRefusal(erased.stream);
  return events;
}

/** Seals whatever may hold speech before the log sees it. Without a vault it passes events on as they are. */
export class SealingLog extends ForwardingLog {
  private checkedAt = 0;

  constructor(
    log: EventLog,
    private readonly db: Database,
    private readonly vault: Vault | null,
  ) {
    super(log);
  }

  async append(envelopes: Envelope[], options: AppendOptions): Promise<Outcome[] | null> {
    const speech = envelopes.filter(needsSealing);
    if (speech.length === 0) return this.log.append(envelopes, options);
    if (!this.vault) return this.assertNoneSeals().then(() => this.log.append(envelopes, options));

    const { vault } = this;
    const keys = await vault.keysFor(speech);
    const keyOf = new Map(speech.map((envelope, i): [Envelope, KeyState | undefined] => [envelope, keys[i]]));
    const kept = envelopes.filter((envelope) => keyOf.get(envelope) !== 'erased');
    const sealed = kept.map((envelope) => {
      const key = keyOf.get(envelope);
      if (typeof key !== 'object') return envelope;
      vault.markUsed(key);
      return omit(key.seal(envelope), ['subjectRef']);
    });
    for (const { stream, subjectRef, submitter } of kept) {
      if (subjectRef) sealed.push(...admit([subjectDraft(stream, await vault.subjectDigest(subjectRef))], submitter));
    }
    // A sender must learn that its call was refused, and can be told only of all outcomes or none.
    const wait = options.wait || kept.length < envelopes.length;
    const outcomes =
      sealed.length === 0
        ? []
        : await this.log.append(sealed, { ...options, wait }).catch((error: unknown) => {
            vault.forget();
            throw error;
          });
    let next = 0;
    const erased: Outcome = { status: 'erased' };
    return outcomes && envelopes.map((each) => (keyOf.get(each) === 'erased' ? erased : (outcomes[next++] as Outcome)));
  }

  /** An identity as the ledger holds it. A stream is new if its key has only now been made. */
  async stored(link: ChainLink): Promise<{ link: ChainLink; isNew: boolean }> {
    const [key] = (await this.vault?.keysFor([link])) ?? [];
    if (key === 'erased') throw erasedRefusal(link.stream);
    if (typeof key !== 'object') return { link, isNew: false };
    return {
      link: { ...link, identity: key.digest('identity', link.identity) },
      isNew: this.vault?.markUsed(key) === true,
    };
  }

  /** Other replicas may have been given a master key since this one started. Kafka takes events while the database is away. */
  private async assertNoneSeals(): Promise<void> {
    if (Date.now() - this.checkedAt < RECHECK_MS) return;
    const sealing = await isSealing(this.db).catch((error: unknown) => {
      if (isTransient(error)) return false;
      throw error;
    });
    if (sealing) throw new ProbativeError('UNAVAILABLE', missingMasterKey().message);
    this.checkedAt = Date.now();
  }
}
