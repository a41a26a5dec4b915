import { bisector } from 'd3-array';
import type { LedgerEvent } from '#lib/domain/events';
import { declaredIn, numbersIn } from './numbers.js';

/** How long a gap must last to be a finding. Records that merely overtake each other close theirs sooner. */
export const GAP_PATIENCE_MS = 5 * 60_000;

export interface NumberRange {
  from: number;
  /** Included. */
  to: number;
}

export interface Gap extends NumberRange {
  /** The event that showed it, and when that was received. */
  eventId: string;
  since: string;
}

export interface Sender {
  id: string;
  /** How many different numbers have arrived. */
  received: number;
  /** The highest number that has arrived or been declared. */
  highest: number;
  declaredUpTo: number | null;
  /** How many numbers were used for two different records. */
  reusedCount: number;
  lastReceivedAt: string | null;
}

/** In place of the mark of a number that two records had. */
export const REUSED = 'reused';

export const newSender = (id: string): Sender => {
  return { id, received: 0, highest: 0, declaredUpTo: null, reusedCount: 0, lastReceivedAt: null };
};

const byEnd = bisector<Gap, number>(({ to }) => to);

/**
 * Folds a sender's stream. Which numbers are missing or reused does not depend on the order of arrival.
 * Of `marks` and `gaps` it needs only those that the next events' numbers touch.
 */
export class SenderTally {
  /** The parts of gaps that were filled only after they had become a finding. */
  readonly late: (Gap & { filledAt: string })[] = [];

  constructor(
    readonly sender: Sender,
    readonly marks: Map<number, string>,
    /** In order. */
    readonly gaps: Gap[],
  ) {}

  static empty(id: string): SenderTally {
    return new SenderTally(newSender(id), new Map(), []);
  }

  add(event: LedgerEvent): void {
    const { sender } = this;
    sender.lastReceivedAt = event.receivedAt;
    const declared = declaredIn(event);
    if (declared !== null) {
      sender.declaredUpTo = Math.max(declared, sender.declaredUpTo ?? 0);
      this.expect(declared, event);
    }
    for (const { sequence, mark } of numbersIn(event)) {
      const known = this.marks.get(sequence);
      if (known === undefined) this.arrive(sequence, event);
      if (!known) this.marks.set(sequence, mark);
      else if (mark !== '' && mark !== known && known !== REUSED) {
        this.marks.set(sequence, REUSED);
        sender.reusedCount++;
      }
    }
  }

  private expect(upTo: number, { id: eventId, receivedAt: since }: LedgerEvent): void {
    if (upTo <= this.sender.highest) return;
    this.gaps.push({ from: this.sender.highest + 1, to: upTo, eventId, since });
    this.sender.highest = upTo;
  }

  private arrive(sequence: number, event: LedgerEvent): void {
    this.sender.received++;
    this.expect(sequence, event);
    const place = byEnd.left(this.gaps, sequence);
    const gap = this.gaps[place];
    if (!gap) throw new RangeError(`The gap of ${this.sender.id} at ${sequence} was not loaded.`);
    const sides = [
      { ...gap, to: sequence - 1 },
      { ...gap, from: sequence + 1 },
    ];
    this.gaps.splice(place, 1, ...sides.filter(({ from, to }) => from <= to));

    const filledAt = event.receivedAt;
    if (gap.eventId === event.id || Date.parse(filledAt) - Date.parse(gap.since) < GAP_PATIENCE_MS) return;
    const last = this.late.at(-1);
    if (last?.eventId === gap.eventId && last.filledAt === filledAt && last.to === sequence - 1) last.to = sequence;
    else this.late.push({ ...gap, from: sequence, to: sequence, filledAt });
  }
}
