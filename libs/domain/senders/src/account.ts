import { z } from 'zod';
import { countOf, whole } from '#lib/domain/events';
import { REUSED, type NumberRange, type Sender, type SenderTally } from './tally.js';

/** Of one sender's gaps, and of its reused numbers, in a bundle. The counts cover all. */
export const LISTED_NUMBERS = 100;
const NAMED = 10;

export const senderAccountsSchema = z.array(
  z.object({
    id: z.string(),
    received: z.int(),
    declaredUpTo: z.int().nullable(),
    missingCount: z.int(),
    missing: z.array(z.object({ from: z.int(), to: z.int() })),
    reusedCount: z.int(),
    reused: z.array(z.int()),
  }),
);
export type SenderAccount = z.infer<typeof senderAccountsSchema>[number];

export const missingCountOf = ({ highest, received }: Sender): number => highest - received;

export function senderAccount(sender: Sender, missing: NumberRange[], reused: number[]): SenderAccount {
  const { id, received, declaredUpTo, reusedCount } = sender;
  return { id, received, declaredUpTo, missingCount: missingCountOf(sender), missing, reusedCount, reused };
}

/** For a tally that has seen its whole stream. */
export function accountOf({ sender, gaps, marks }: SenderTally): SenderAccount {
  const missing: NumberRange[] = [];
  for (const { from, to } of gaps) {
    const last = missing.at(-1);
    if (last?.to === from - 1) last.to = to;
    else missing.push({ from, to });
  }
  const reused: number[] = [];
  for (const [sequence, mark] of marks) if (mark === REUSED) reused.push(sequence);
  return senderAccount(sender, missing.slice(0, LISTED_NUMBERS), reused.sort((a, b) => a - b).slice(0, LISTED_NUMBERS));
}

export const describeRange = ({ from, to }: NumberRange): string => (from === to ? `${from}` : `${from} to ${to}`);

function named(ranges: NumberRange[], count: number): string {
  const first = ranges.slice(0, NAMED);
  const rest = first.reduce((left, { from, to }) => left - (to - from + 1), count);
  return first.map(describeRange).join(', ') + (rest > 0 ? ` and ${whole(rest)} more` : '');
}

export const isTroubled = ({ missingCount, reusedCount }: SenderAccount): boolean => missingCount + reusedCount > 0;

export function describeSender({
  received,
  declaredUpTo,
  missingCount,
  missing,
  reusedCount,
  reused,
}: SenderAccount): string {
  const twice = reused.map((sequence) => ({ from: sequence, to: sequence }));
  return [
    `${countOf(received, 'record')} received`,
    missingCount > 0 ? `${whole(missingCount)} missing (${named(missing, missingCount)})` : 'no gap',
    ...(reusedCount > 0
      ? [`${countOf(reusedCount, 'number')} used for two records (${named(twice, reusedCount)})`]
      : []),
    declaredUpTo === null ? 'it has not said how many it sent' : `it has declared ${whole(declaredUpTo)}`,
  ].join('; ');
}
