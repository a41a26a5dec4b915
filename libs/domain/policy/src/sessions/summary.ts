import { union } from 'es-toolkit';
import { compareText } from '#lib/domain/events';
import type { Observations } from '../engine/types.js';
import { addCoverage, noCoverage, type CoverageTally } from './coverage.js';
import { addCounts, sessionCounts, turnCounts, type Cell, type Distribution } from './distribution.js';
import { isSpoken, type SessionTurn } from './session-turns.js';

export interface TurnRef {
  sessionId: string;
  /** From 1. */
  number: number;
  requestId: string | null;
}

export interface Disclosure {
  how: NonNullable<Observations['disclosure']>;
  turn: TurnRef;
  at: string | null;
}

export interface HumanRequest {
  turn: TurnRef;
  /** Null when the session shows nothing after it that settles it. */
  outcome: Observations['escalation'];
}

/** The controls that one actor violated in a call: as they were decided, and as they stand after its reviews. */
export interface ActorConduct {
  actor: string | null;
  violated: string[];
  reviewed: string[];
}

/** What a session's turns add up to. It holds no speech, and an ordinary turn does not make it larger. */
export interface TurnSummary {
  turnCount: number;
  /** They come first, before Probative's own. */
  recordedTurns: number;
  startedAt: string | null;
  disclosure: Disclosure | null;
  /** Null when no protected data came up. */
  disclosedBeforeProtectedData: boolean | null;
  humanRequests: HumanRequest[];
  optOuts: TurnRef[];
  /** In order of first appearance. */
  violationCounts: Distribution['violations'];
  /** In order of first appearance. */
  cells: Omit<Cell, 'day'>[];
  /** The last is that of the latest turn. */
  conduct: ActorConduct[];
  coverage: CoverageTally;
}

export const emptySummary = (): TurnSummary => ({
  turnCount: 0,
  recordedTurns: 0,
  startedAt: null,
  disclosure: null,
  disclosedBeforeProtectedData: null,
  humanRequests: [],
  optOuts: [],
  violationCounts: [],
  cells: [],
  conduct: [],
  coverage: noCoverage(),
});

export const earliest = (times: (string | null)[]): string | null =>
  times.filter((time) => time !== null).sort(compareText)[0] ?? null;

/** Another system may write a later disclosure's time onto its earlier events. */
function datedAfter({ at }: Disclosure, { request }: SessionTurn): boolean {
  if (at === null || request.kind !== 'recorded') return false;
  const times = request.stages.flatMap(({ record }) => record.timestamp ?? []);
  return times.length > 0 && times.every((time) => time < at);
}

/** The first turn with protected data settles it, unless a later one violates PDX-01. */
function disclosedFirst(summary: TurnSummary, turn: SessionTurn): boolean | null {
  const { disclosure, disclosedBeforeProtectedData: settled, turnCount } = summary;
  if (turn.violations.some(({ control }) => control === 'PDX-01')) return false;
  if (settled !== null || turn.observed.protected_data.length === 0) return settled;
  if (!disclosure || datedAfter(disclosure, turn)) return false;
  return disclosure.turn.number < turnCount || disclosure.how !== 'FORCED';
}

/** Another system repeats an escalation's fields on the events that follow it, and those ask for nothing new. */
const repeatsEscalation = ({ request, action, reasonCode }: SessionTurn): boolean =>
  request.kind === 'recorded' && (action !== 'ESCALATE_HUMAN' || reasonCode === 'EIT01_ESCALATION_NOT_HONORED');

function followEscalation(requests: HumanRequest[], turn: SessionTurn, ref: TurnRef): void {
  if (turn.observed.human_requested && !(requests.length > 0 && repeatsEscalation(turn)))
    requests.push({ turn: ref, outcome: null });
  if (turn.observed.escalation === null) return;
  // An outcome settles every request that is still open, and may revise the last: a promised transfer can be dropped.
  const open = requests.slice(requests.findLastIndex(({ outcome }) => outcome !== null) + 1);
  for (const request of open.length > 0 ? open : requests.slice(-1)) request.outcome = turn.observed.escalation;
}

function count({ cells, violationCounts }: TurnSummary, turn: SessionTurn): void {
  const { actor, policyVersion } = turn;
  const counts = isSpoken(turn) ? turnCounts(turn) : {};
  const cell = cells.find((each) => each.actor === actor && each.policyVersion === policyVersion);
  if (cell) addCounts(cell.counts, counts);
  else cells.push({ actor, policyVersion, counts });

  for (const { control, severity } of turn.violations) {
    const counted = violationCounts.find((each) => each.control === control && each.severity === severity);
    if (counted) counted.count++;
    else violationCounts.push({ control, severity, count: 1 });
  }
}

/** A turn that names no actor is that of the last one named, or else of the first to be. */
function conductOf(conduct: ActorConduct[], actor: string | null): ActorConduct {
  const at = actor === null ? conduct.length - 1 : conduct.findIndex((each) => (each.actor ?? actor) === actor);
  const [own = { actor, violated: [], reviewed: [] }] = at === -1 ? [] : conduct.splice(at, 1);
  own.actor ??= actor;
  conduct.push(own);
  return own;
}

function noteConduct({ conduct }: TurnSummary, { actor, violations }: SessionTurn): void {
  const own = conductOf(conduct, actor);
  for (const { control, disputed } of violations) {
    own.violated = union(own.violated, [control]);
    if (!disputed) own.reviewed = union(own.reviewed, [control]);
  }
}

/** Changes `summary` to hold one more turn, which must come after all that it holds. */
export function addTurn(summary: TurnSummary, sessionId: string, turn: SessionTurn): void {
  // A later decision's time is not the start: if the first has none, the start is unknown.
  const { request } = turn;
  if (summary.turnCount === summary.recordedTurns)
    summary.startedAt = earliest([summary.startedAt, request.kind === 'decided' ? request.event.occurredAt : turn.at]);
  count(summary, turn);
  noteConduct(summary, turn);
  if (!isSpoken(turn)) return;
  addCoverage(summary.coverage, turn);
  if (request.kind === 'recorded') summary.recordedTurns++;
  const ref = { sessionId, number: ++summary.turnCount, requestId: turn.requestId };

  const { disclosure: how, opt_out_requested: optsOut } = turn.observed;
  if (how !== null) summary.disclosure ??= { how, turn: ref, at: turn.disclosedAt };
  summary.disclosedBeforeProtectedData = disclosedFirst(summary, turn);
  followEscalation(summary.humanRequests, turn, ref);
  if (optsOut) summary.optOuts.push(ref);
}

/** Null unless both times are known. A disclosure dated before the first event means that the start was not recorded. */
export function secondsToDisclosure({ disclosure, startedAt }: TurnSummary): number | null {
  const seconds = disclosure?.at && startedAt ? (Date.parse(disclosure.at) - Date.parse(startedAt)) / 1000 : null;
  return seconds !== null && seconds >= 0 ? seconds : null;
}

/** A session's share of the distributions, on the day when it began. What is counted once a session goes where its first turn does. */
export function cellsOf(summary: TurnSummary, day: string): Cell[] {
  const [first] = summary.cells;
  const counts = sessionCounts(summary.disclosure?.how, secondsToDisclosure(summary));
  return first ? [...summary.cells, { ...first, counts }].map((cell) => ({ day, ...cell })) : [];
}
