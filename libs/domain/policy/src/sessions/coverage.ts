import { union, uniq } from 'es-toolkit';
import { countOf, listOf } from '#lib/domain/events';
import { hearingOf } from '../engine/hearing.js';
import { remainsOf } from '../erasure/remains.js';
import { holdsWords, REDACTION } from '../speech/markup.js';
import type { Trace } from '../turns/trace.js';
import { speechOf, type SessionRequest } from './requests.js';
import type { Coverage, TurnCoverage } from './turn-coverage.js';

export function coverageOfTrace({ input, reason_code: reason }: Trace): TurnCoverage {
  const marks = { otherLanguages: [], isRedacted: REDACTION.test(input.text) };
  if (reason === 'INTERNAL_POLICY_ERROR') return { coverage: 'NONE', ...marks };
  if (!input.other_languages) return { coverage: holdsWords(input.text) ? 'FULL' : null, ...marks };
  return {
    ...marks,
    coverage: hearingOf({ engine: 2 }, input).isJudged ? 'PARTIAL' : 'NONE',
    otherLanguages: uniq(input.other_languages.map(({ language }) => language)),
  };
}

export function coverageOfTurn(request: SessionRequest): TurnCoverage {
  const kept = remainsOf(request.kind === 'decided' ? request.event : request.stages[0].event)?.coverage;
  if (kept) return kept;
  if (request.kind === 'decided') return coverageOfTrace(request.trace);
  const text = speechOf(request) ?? '';
  const coverage = request.deciding ? 'FULL' : holdsWords(text) ? 'NONE' : null;
  return { coverage, otherLanguages: [], isRedacted: REDACTION.test(text) };
}

/** How much of a session's speech was judged. Each number counts turns. */
export interface CoverageTally {
  judged: number;
  inOtherLanguages: number;
  undecided: number;
  redacted: number;
  otherLanguages: string[];
}

export const noCoverage = (): CoverageTally => ({
  judged: 0,
  inOtherLanguages: 0,
  undecided: 0,
  redacted: 0,
  otherLanguages: [],
});

export function addCoverage(tally: CoverageTally, { coverage, otherLanguages, isRedacted }: TurnCoverage): void {
  if (coverage === 'FULL' || coverage === 'PARTIAL') tally.judged++;
  if (isRedacted) tally.redacted++;
  if (otherLanguages.length > 0) {
    tally.inOtherLanguages++;
    tally.otherLanguages = union(tally.otherLanguages, otherLanguages);
  } else if (coverage === 'NONE') tally.undecided++;
}

export interface SessionCoverage {
  coverage: Coverage;
  /** Null when it is FULL. It never quotes speech. */
  coverageReason: string | null;
}

export function coverageOf(tally: CoverageTally, unreadableEvents: number): SessionCoverage {
  const { judged, inOtherLanguages, undecided, otherLanguages } = tally;
  const gaps = [
    inOtherLanguages > 0 &&
      `Speech in a language that the policy does not cover (the detector's guess: ${listOf(otherLanguages)}) was not judged, in ${countOf(inOtherLanguages, 'turn')}.`,
    undecided > 0 && `There is no decision on ${countOf(undecided, 'turn')}.`,
    unreadableEvents > 0 && `This version cannot read ${countOf(unreadableEvents, 'event')}.`,
  ].filter(Boolean);
  if (judged === 0) return { coverage: 'NONE', coverageReason: gaps.join(' ') || 'It holds no speech.' };
  return gaps.length > 0
    ? { coverage: 'PARTIAL', coverageReason: gaps.join(' ') }
    : { coverage: 'FULL', coverageReason: null };
}
