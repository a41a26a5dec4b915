import { callRatesAnswer, type CallRatesAnswer } from '#lib/domain/answers';
import { compareText, type Leaf } from '#lib/domain/events';
import { addCounts, callShareOf, DECISION, RECORDED, type Counts, type Session } from '#lib/domain/policy';
import type { RatesTable } from './call-tables.js';

/** By month and actor. Names hold no line break. */
type Sums = Map<string, Counts>;

function add(sums: Sums, key: string, counts: Counts): void {
  const sum = sums.get(key) ?? {};
  addCounts(sum, counts);
  sums.set(key, sum);
}

const answersOf = (sums: Sums, unknown: Set<string>): CallRatesAnswer[] =>
  [...sums]
    .filter(([key]) => !unknown.has(key.slice(0, 7)))
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, counts]) => callRatesAnswer(key.split('\n') as [string, string], counts));

/** The rates of a bundle's calls. */
export class MonthlyRates {
  private readonly byActor: Sums = new Map();
  private readonly total: Sums = new Map();

  private readonly unknown = new Set<string>();

  add(session: Session): void {
    const { day, whole, actors } = callShareOf(session);
    const month = day.slice(0, 7);
    add(this.total, `${month}\n`, whole);
    for (const { actor, counts } of actors) add(this.byActor, `${month}\n${actor ?? ''}`, counts);
  }

  /** A rate that left a call out would be wrong, so each month in which this one could have begun gets none. */
  addUnknown(leaves: Leaf[]): void {
    const turns = leaves.filter(({ type }) => type === DECISION || type === RECORDED);
    for (const { occurredAt, receivedAt } of turns.length > 0 ? turns : leaves)
      this.unknown.add((occurredAt ?? receivedAt).slice(0, 7));
  }

  get unknownMonths(): string[] {
    return [...this.unknown].sort();
  }

  get table(): RatesTable {
    return { byActor: answersOf(this.byActor, this.unknown), total: answersOf(this.total, this.unknown) };
  }
}
