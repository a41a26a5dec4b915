import { hash, randomBytes, randomUUID } from 'node:crypto';
import { contentDigest, contentHashOf, NO_CONTENT, SALT_BYTES, type Details, type Envelope } from '#lib/domain/events';
import { decrypt, encrypt, KEY_BYTES } from './cipher.js';

type Content = Pick<Envelope, keyof typeof NO_CONTENT>;

type Purpose = 'identity' | 'sameness' | 'link' | 'subject' | 'rejection';

const NO_SALT = Buffer.alloc(SALT_BYTES);

/** One half of its secret encrypts, and the other keys the digests. */
export class DataKey {
  constructor(
    readonly id: string = randomUUID(),
    readonly secret: Buffer = randomBytes(2 * KEY_BYTES),
  ) {}

  /**
   * SHA-3 cannot be length-extended, so a key in front makes it a MAC, as in KMAC. Node's HMAC costs four times as much.
   * The purpose keeps a sender from choosing an id whose digest would confirm a guess at a turn.
   */
  digest(purpose: Purpose, text: string): string {
    return hash('sha3-256', `${this.secret.toString('hex', KEY_BYTES)}${purpose}\0${text}`).slice(0, 32);
  }

  /** What `record` compares is replaced by keyed digests, so it settles the result as it would the original. */
  seal<Event extends Envelope>(event: Event): Event {
    const { id, salt, identity, details, data } = event;
    const { sameness, follows, link, keepIfStale } = details;
    const content = Buffer.concat([salt, Buffer.from(`${JSON.stringify({ identity, details })}\n`), data]);
    const sealedIdentity = this.digest('identity', identity);
    return {
      ...event,
      identity: sealedIdentity,
      details: {
        // Only copies of one event are compared, so two turns need not show that they say the same.
        sameness: this.digest('sameness', sealedIdentity + (sameness ?? contentDigest(data))),
        // A chain's first event follows '', under any key.
        follows: follows && this.digest('link', follows),
        link: link && this.digest('link', link),
        keepIfStale,
      },
      salt: NO_SALT,
      data: encrypt(this.secret.subarray(0, KEY_BYTES), id, content),
      seal: { keyId: this.id, contentHash: contentHashOf(event) },
    };
  }

  /** An altered event has no content, which no reader can use and no leaf commits to. */
  open({ id, data }: Pick<Envelope, 'id' | 'data'>): Content {
    const content = decrypt(this.secret.subarray(0, KEY_BYTES), id, data);
    if (!content) return NO_CONTENT;
    const end = content.indexOf('\n', SALT_BYTES);
    const head = JSON.parse(content.toString('utf8', SALT_BYTES, end)) as { identity: string; details: Details };
    return { ...head, salt: content.subarray(0, SALT_BYTES), data: content.subarray(end + 1) };
  }
}
