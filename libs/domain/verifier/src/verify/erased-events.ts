import { erasureOf, isSessionStream, isStrayRejection, type Erasure, type Leaf } from '#lib/domain/events';
import { erasedEventOf, mayHoldSpeech, type BundledEvent } from '#lib/domain/kinds';
import { outlivesErasure, remainsIn, standInFor } from '#lib/domain/policy';
import type { Predicate } from '../statement.js';
import { headerDifference } from './decision-header.js';
import { VerificationFault } from './fault.js';

const unaccounted = ({ id }: Leaf): VerificationFault =>
  new VerificationFault(
    'EVENT_CHANGED',
    `The content of event ${id} is withheld, and no erasure in the bundle accounts for it.`,
  );

/** Only speech can be erased, so an erasure can hide no verdict. */
const isErasable = (leaf: Leaf): boolean =>
  isStrayRejection(leaf) || (isSessionStream(leaf.stream) && !outlivesErasure(leaf));

/** Given a bundle's events in order, it lets one be withheld only if the bundle is redacted or holds its erasure. */
export class ErasedEvents {
  readonly erasures: Erasure[] = [];
  /** Those of the present stream that no erasure has accounted for yet. */
  private readonly withheld = new Map<string, BundledEvent>();
  private stream?: string;

  constructor(private readonly predicate: Pick<Predicate, 'redacted'>) {}

  add(bundled: BundledEvent): void {
    const { leaf, event } = bundled;
    if (leaf.stream !== this.stream) this.finish();
    this.stream = leaf.stream;
    if (!event) {
      if (this.predicate.redacted && mayHoldSpeech(leaf)) return;
      if (!isErasable(leaf)) throw unaccounted(leaf);
      this.withheld.set(leaf.id, bundled);
      return;
    }
    for (const remains of remainsIn(event)) {
      const erased = this.withheld.get(remains.eventId);
      const difference = erased && remains.payload && headerDifference(standInFor(erasedEventOf(erased), remains));
      if (difference) throw new VerificationFault('EVENT_CHANGED', `${difference}, as its erasure kept it.`);
    }
    const erasure = erasureOf(event);
    if (!erasure) return;
    this.erasures.push(erasure);
    if (erasure.event !== null) this.withheld.delete(erasure.event);
    else if (isSessionStream(leaf.stream)) this.withheld.clear();
  }

  finish(): void {
    const [first] = this.withheld.values();
    if (first) throw unaccounted(first.leaf);
  }
}
