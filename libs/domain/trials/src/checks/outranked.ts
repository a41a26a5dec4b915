import type { Draft, Outranked } from '#lib/domain/events';
import { cellIn, type Evaluation } from '../evaluation/evaluation.js';
import { idOfDigest } from '../records/readers.js';
import { EVALUATION } from '../streams.js';

/** Such a run ranks by its first receipt. */
export const closesUntimedRun = ({ type, occurredAt }: Draft): boolean => type === EVALUATION && occurredAt === null;

/**
 * Two runs can write the same file. With no time or id in it, the second is a duplicate that keeps the first one's
 * place, so checks would go by a run in between. `evaluations` are the release's, oldest first.
 */
export function outrankedEvaluation(id: string, release: string, evaluations: Evaluation[]): Outranked | null {
  const place = evaluations.findIndex((each) => each.id === id);
  const own = evaluations[place];
  if (own?.at !== null || !own.sources.some(({ sha256 }) => idOfDigest(sha256) === id)) return null;
  const later = evaluations
    .slice(place + 1)
    .findLast((other) => own.cells.some(({ suite, subject }) => cellIn(other, suite, subject)));
  if (!later) return null;
  const message = `does NOT apply: the same file was imported before, and ${release} has a later evaluation, ${later.id}. If this is a new run, give it its own --evaluation.`;
  return { by: later.id, message };
}
