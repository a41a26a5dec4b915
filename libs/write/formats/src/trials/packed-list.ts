import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { whole } from '#lib/domain/events';
import { Fault } from './fault.js';

const MAX_ITEMS = 2_000_000;
const MAX_MIB = 128;
const PAGE_LENGTH = 64 * 1024;
/** Writing a few at once takes half as long. */
const LOOSE_ITEMS = 20;
const SPLIT = 'Split it, and give the parts one --evaluation.';

/**
 * Holds a file's trials until the file is known to be whole, as deflated JSON. As objects they would take far more,
 * and each of their strings would keep alive the piece of the file that it was cut from.
 */
export class PackedList<Item> implements Iterable<Item> {
  length = 0;
  private readonly pages: Buffer[] = [];
  private bytes = 0;
  private page = '';
  private readonly loose: Item[] = [];

  push(item: Item): void {
    if (++this.length > MAX_ITEMS) throw new Fault(`it is over the limit of ${whole(MAX_ITEMS)} trials`, 1, SPLIT);
    if (this.loose.push(item) < LOOSE_ITEMS) return;
    this.page += `${this.page && ','}${JSON.stringify(this.loose.splice(0)).slice(1, -1)}`;
    if (this.page.length < PAGE_LENGTH) return;
    // A copy, since the result is a view of a larger buffer.
    const packed = Buffer.from(deflateRawSync(this.page, { level: 1 }));
    this.pages.push(packed);
    this.page = '';
    if ((this.bytes += packed.length) > MAX_MIB * 1024 * 1024)
      throw new Fault(`its trials are over the limit of ${MAX_MIB} MiB when compressed`, 1, SPLIT);
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const page of this.pages) yield* JSON.parse(`[${inflateRawSync(page).toString()}]`) as Item[];
    for (const text of [`[${this.page}]`, JSON.stringify(this.loose)]) yield* JSON.parse(text) as Item[];
  }

  *map<Mapped>(change: (item: Item) => Mapped): Generator<Mapped> {
    for (const item of this) yield change(item);
  }
}
