import { compact } from 'es-toolkit';
import { countOf, listOf } from '#lib/domain/events';
import type { ErasureData, ErasurePlanData, HoldData, SpeechReadData } from '#lib/domain/graphql';
import { list, paragraph, table, type Block } from './blocks.js';
import { NO_ACTOR } from './calls.js';

export const NOT_FINAL =
  'Until the master key is rotated (`probative keys rotate-speech`), that key and a backup could bring it back.';

export function erasureNotes({ sessions }: ErasurePlanData): string[] {
  const named = new Set(sessions.map(({ id }) => id));
  return sessions.flatMap(({ id, erased, replacement }) =>
    compact([
      erased && `${id} was erased before.`,
      replacement !== null &&
        !named.has(replacement) &&
        `${id} is superseded by ${replacement}, which this does not erase.`,
    ]),
  );
}

export function erasurePlanPage(plan: ErasurePlanData): Block[] {
  const { dryRun, sessions, rejections } = plan;
  const open = sessions.filter(({ erased }) => !erased);
  const what =
    rejections.length > 0 ? countOf(rejections.length, 'rejection') : `the speech of ${countOf(open.length, 'call')}`;
  const rows = open.map(({ id, beganAt, actors, turns, reviews, rejections: rejected, conflicts }) => [
    id,
    beganAt,
    actors.join(', ') || NO_ACTOR,
    ...[turns, reviews, rejected, conflicts].map(String),
  ]);
  return [
    paragraph(dryRun ? `This would erase ${what}, for good. Nothing has changed yet.` : `Erased ${what}. ${NOT_FINAL}`),
    table(['Call', 'Began', 'Actor', 'Turns', 'Reviews', 'Rejections', 'Conflicts'], rows),
    list(erasureNotes(plan)),
  ];
}

export const finalityOf = ({ final, onceInClear }: ErasureData): string =>
  (final ? 'final' : 'not final') + (onceInClear ? '; backups from before sealing hold it' : '');

export function erasuresPage(erasures: ErasureData[]): Block[] {
  if (erasures.length === 0) return [paragraph('Nothing has been erased.')];
  const rows = erasures.map((erasure) => [
    erasure.at,
    erasure.event === null ? erasure.stream : `rejection ${erasure.event}`,
    erasure.submitter,
    finalityOf(erasure),
    erasure.reason,
  ]);
  const blocks = [table(['When', 'What', 'By', 'State', 'Why'], rows)];
  return erasures.every(({ final }) => final) ? blocks : [...blocks, paragraph(`Not final: ${NOT_FINAL}`)];
}

export function heldBy({ sessions, subject, actor }: HoldData): string {
  if (subject !== null) return `the calls of a subject (digest ${subject.slice(0, 8)})`;
  return actor === null ? listOf(sessions) : `the calls of ${actor}`;
}

export function holdsPage(holds: HoldData[]): Block[] {
  if (holds.length === 0) return [paragraph('No hold stands.')];
  return [
    list(
      holds.map((hold) => ({
        text: `${hold.id}  on ${heldBy(hold)}`,
        details: compact([
          `${hold.at}  placed by ${hold.submitter}: ${hold.reason}`,
          hold.releasedAt !== null && `${hold.releasedAt}  released by ${hold.releasedBy ?? ''}`,
        ]),
      })),
    ),
  ];
}

export const NO_READS = 'No read of its speech is recorded.';

export function readsPage(reads: SpeechReadData[]): Block[] {
  if (reads.length === 0) return [paragraph(NO_READS)];
  return [
    table(
      ['When', 'Reader', 'Route'],
      reads.map(({ at, reader, route }) => [at, reader, route]),
    ),
  ];
}
