import { callRatesAnswer, type CallRatesAnswer } from '#lib/domain/answers';
import { compareText } from '#lib/domain/events';
import { addCounts, callShareOf, type Counts, type Session } from '#lib/domain/policy';
import type { RatesTable } from './call-tables.js';

/** By month and actor. Names hold no line break. */
type Sums = Map<string, Counts>;

function add(sums: Sums, key: string, counts: Counts): void {
  const sum = sums.get(key) ?? {};
  addCounts(sum, counts);
  sums.set(key, sum);
}

const answersOf = (sums: Sums): CallRatesAnswer[] =>
  [...sums]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, counts]) => callRatesAnswer(key.split('\n') as [string, string], counts));

/** The rates of a bundle's calls. */
export class MonthlyRates {
  private readonly byActor: Sums = new Map();
  private readonly total: Sums = new Map();

  add(session: Session): void {
    const { day, whole, actors } = callShareOf(session);
    const month = day.slice(0, 7);
    add(this.total, `${month}\n`, whole);
    for (const { actor, counts } of actors) add(this.byActor, `${month}\n${actor ?? ''}`, counts);
  }

  get table(): RatesTable {
    return { byActor: answersOf(this.byActor), total: answersOf(this.total) };
  }
}
