import { countOf, whole, type Receipt } from '#lib/domain/events';

export function describeCalls({ finishedCalls: counts }: Receipt): string[] {
  if (!counts) return [];
  const notes = [
    [counts.notFullyRead, 'not fully read. To list them: probative calls --not-fully-read'],
    [counts.withoutTime, 'with no time, counted on the day of receipt.'],
    [counts.withoutActor, 'with no actor. --actor gives one to calls that are not yet stored.'],
    [
      counts.storedWithOtherTime,
      'stored before with another time, which stands. See "Correct a call" in docs/calls.md.',
    ],
  ] as const;
  const lines = notes.flatMap(([count, note]) => (count > 0 ? [`  ${whole(count)} ${note}`] : []));
  return [`${countOf(counts.calls, 'finished call')}${lines.length > 0 ? ':' : '.'}`, ...lines];
}

export const describeOutranked = ({ outranked = [] }: Receipt): string[] =>
  outranked.map(({ file = 'The upload', message }) => `${file}: ${message}`);

export function describeReceipt({ accepted, duplicates, conflicts, rejected }: Receipt): string {
  if (accepted === null || duplicates === null || conflicts === null) {
    return `${rejected} rejected; the rest is durable, and not counted because it is not yet recorded`;
  }
  return `${countOf(accepted, 'event')} accepted, ${countOf(duplicates, 'duplicate')}, ${countOf(conflicts, 'conflict')}, ${rejected} rejected`;
}
