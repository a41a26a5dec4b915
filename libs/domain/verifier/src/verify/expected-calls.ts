import { REJECTION, sessionOfStream, type Leaf } from '#lib/domain/events';
import { DECISION, RECORDED } from '#lib/domain/policy';

export interface CallAccount {
  expected: number;
  /** Listed, and not in the bundle. */
  missing: string[];
  /** Listed, and in the bundle only as rejected records, which give no figures. */
  rejected: string[];
  /** How many of the bundle's calls are not listed. */
  unlisted: number;
}

/** The case of a UUID or a hex id means nothing. In any other id it may tell two calls apart. */
const keyOf = (id: string): string => (/^([a-z]{2})?[\da-f-]{32,}$/i.test(id) ? id.toLowerCase() : id);

/** Holds a bundle to a list of calls that someone else kept. It reads only leaves, so redaction makes no difference. */
export class ExpectedCalls {
  private readonly held = new Set<string>();
  private readonly rejected = new Set<string>();

  constructor(private readonly ids: string[]) {}

  add({ stream, type }: Leaf): void {
    const id = sessionOfStream(stream);
    if (id !== null && type === REJECTION) this.rejected.add(keyOf(id));
    else if (id !== null && (type === DECISION || type === RECORDED)) this.held.add(keyOf(id));
  }

  finish(): CallAccount {
    const listed = new Map(this.ids.map((id) => [keyOf(id), id]));
    const absent = [...listed].filter(([key]) => !this.held.has(key));
    return {
      expected: listed.size,
      missing: absent.flatMap(([key, id]) => (this.rejected.has(key) ? [] : [id])),
      rejected: absent.flatMap(([key, id]) => (this.rejected.has(key) ? [id] : [])),
      unlisted: this.held.size - (listed.size - absent.length),
    };
  }
}
