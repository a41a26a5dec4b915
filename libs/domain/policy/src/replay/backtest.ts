import { minBy, sum, uniq } from 'es-toolkit';
import { groupBy, isErased, type LedgerEvent } from '#lib/domain/events';
import { decide } from '../engine/decide.js';
import {
  ACTIONS,
  CONTROLS,
  INITIAL_STATE,
  type Action,
  type Control,
  type Decision,
  type Severity,
} from '../engine/types.js';
import type { Policy } from '../policies/policy.js';
import { requestsOf } from '../sessions/requests.js';
import { turnOf, type SessionTurn } from '../sessions/session-turns.js';
import type { SpokenText } from '../turns/speech-text.js';
import { reread, type Rereading } from './rereading.js';
import { stateFor, statePast } from './states.js';

export const EXAMPLES_PER_CONTROL = 3;

export interface Ruled {
  action: Action;
  reasonCode: string | null;
  violations: { control: string; severity: Severity | null }[];
}

export interface ChangedDecision {
  sessionId: string;
  requestId: string | null;
  /** The numbers of its turns: several, if the candidate reads them as one. */
  turns: number[];
  eventIds: string[];
  policyVersion: string | null;
  text: SpokenText | null;
  controls: Control[];
  stored: Ruled;
  candidate: Ruled;
}

/** Each figure counts decisions. */
export interface ControlChange {
  control: string;
  changed: number;
  violatedBefore: number;
  violatedAfter: number;
  newlyViolated: number;
  noLongerViolated: number;
}

/** Results for separate sessions add up, so a backtest can run a page at a time. */
export interface Backtest<Example = ChangedDecision> {
  sessions: number;
  changedSessions: number;
  decisions: number;
  changedDecisions: number;
  /** Requests with no stored action to compare with, and unreadable events. */
  notCompared: number;
  /** They are in no other figure. */
  erasedSessions: number;
  controls: ControlChange[];
  actionChanges: { from: Action; to: Action; count: number }[];
  examples: Example[];
}

type Comparison = Omit<ChangedDecision, 'turns'> & { changed: boolean };

const severitiesOf = ({ violations }: Ruled, control: string): string =>
  uniq(violations.filter((each) => each.control === control).map(({ severity }) => String(severity)))
    .sort()
    .join();

const violates = (ruled: Ruled, control: Control): boolean => severitiesOf(ruled, control) !== '';

function controlOfCode(code: string | null): Control | undefined {
  return code?.startsWith('BOT2BOT')
    ? 'IDG-01'
    : CONTROLS.find((control) => code?.startsWith(control.replace('-', '')));
}

/** Of turns that the candidate reads as one, the strictest speaks for all. */
const strictestOf = (turns: Rereading['turns']): SessionTurn =>
  minBy(turns, ({ action }) => ACTIONS.findIndex((each) => each === action));

function compare(sessionId: string, { turns, input }: Rereading, action: Action, decision: Decision): Comparison {
  const turn = strictestOf(turns);
  const { requestId, policyVersion, reasonCode } = turn;
  const [eventIds, text] = [turns.flatMap((each) => each.eventIds), turn.text === null ? null : input.text];
  const before = turns.flatMap(({ violations }) => violations.map(({ control, severity }) => ({ control, severity })));
  const after = decision.boundary_violations.map(({ rule_id: control, severity }) => ({ control, severity }));
  // The audit gaps of another system's record are facts about that record, which no policy changes.
  const fixed = ({ control }: { control: string }): boolean => turn.request.kind === 'recorded' && control === 'ATR-01';
  const stored = { action, reasonCode, violations: before };
  const candidate = {
    action: decision.action,
    reasonCode: decision.reason_code,
    violations: [...after.filter((each) => !fixed(each)), ...before.filter(fixed)],
  };
  // When the action changes, the control behind the stricter of the two has changed its mind.
  const stricter = ACTIONS.indexOf(action) < ACTIONS.indexOf(candidate.action) ? stored : candidate;
  const mover = action === candidate.action ? undefined : controlOfCode(stricter.reasonCode);
  const controls = CONTROLS.filter(
    (control) => control === mover || severitiesOf(stored, control) !== severitiesOf(candidate, control),
  );
  const changed = controls.length > 0 || action !== candidate.action;
  return { sessionId, requestId, eventIds, policyVersion, text, controls, stored, candidate, changed };
}

function controlChange(control: Control, compared: Comparison[]): ControlChange {
  const count = (test: (before: boolean, after: boolean) => boolean): number =>
    compared.filter(({ stored, candidate }) => test(violates(stored, control), violates(candidate, control))).length;
  return {
    control,
    changed: compared.filter(({ controls }) => controls.includes(control)).length,
    violatedBefore: count((before) => before),
    violatedAfter: count((_, after) => after),
    newlyViolated: count((before, after) => after && !before),
    noLongerViolated: count((before, after) => before && !after),
  };
}

/** Decides a session again under a candidate, whatever decided it first, and lists every change from what is stored. */
export function backtestSession(sessionId: string, stream: LedgerEvent[], candidate: Policy): Backtest {
  if (stream.some(isErased)) return { ...addAllChanges<ChangedDecision>([]), erasedSessions: 1 };
  const { requests, unreadable } = requestsOf(stream);
  const states = { decided: INITIAL_STATE, recorded: INITIAL_STATE };
  const numbers = new Map(requests.map((request, i) => [request, i + 1]));
  const rereadings = reread(requests.map(turnOf), candidate);
  const compared = rereadings.flatMap((rereading) => {
    const { request, action } = strictestOf(rereading.turns);
    if (action === null) {
      states[request.kind] = statePast(request, states[request.kind]);
      return [];
    }
    const decision = decide(candidate, stateFor(request, states[request.kind]), rereading.input);
    states[request.kind] = decision.state_after;
    const turns = rereading.turns.flatMap((turn) => numbers.get(turn.request) ?? []);
    return [{ ...compare(sessionId, rereading, action, decision), turns }];
  });
  const changes = compared.filter(({ changed }) => changed);
  return addAllChanges([
    {
      sessions: 1,
      changedSessions: Number(changes.length > 0),
      decisions: compared.length,
      changedDecisions: changes.length,
      notCompared: rereadings.length - compared.length + unreadable.length,
      erasedSessions: 0,
      controls: CONTROLS.map((control) => controlChange(control, compared)),
      actionChanges: changes
        .map(({ stored, candidate }) => ({ from: stored.action, to: candidate.action, count: 1 }))
        .filter(({ from, to }) => from !== to),
      examples: changes,
    },
  ]);
}

const total = <Key extends string>(parts: Record<NoInfer<Key>, number>[], key: Key): number =>
  sum(parts.map((part) => part[key]));

/** The first few of each control, and of those that no control explains. */
export function firstExamples<Example extends { controls: string[] }>(examples: Example[]): Example[] {
  const kept = new Set([
    ...CONTROLS.flatMap((control) =>
      examples.filter(({ controls }) => controls.includes(control)).slice(0, EXAMPLES_PER_CONTROL),
    ),
    ...examples.filter(({ controls }) => controls.length === 0).slice(0, EXAMPLES_PER_CONTROL),
  ]);
  return examples.filter((example) => kept.has(example));
}

/** Keeps only the first examples, so that the sum of any number of pages stays small. */
export function addBacktests<Example extends { controls: string[] }>(parts: Backtest<Example>[]): Backtest<Example> {
  const whole = addAllChanges(parts);
  return { ...whole, examples: firstExamples(whole.examples) };
}

export function addAllChanges<Example>(parts: Backtest<Example>[]): Backtest<Example> {
  const moves = groupBy(
    parts.flatMap(({ actionChanges }) => actionChanges),
    ({ from, to }) => `${from} ${to}`,
  );
  return {
    sessions: total(parts, 'sessions'),
    changedSessions: total(parts, 'changedSessions'),
    decisions: total(parts, 'decisions'),
    changedDecisions: total(parts, 'changedDecisions'),
    notCompared: total(parts, 'notCompared'),
    erasedSessions: total(parts, 'erasedSessions'),
    controls: CONTROLS.map((control) => {
      const rows = parts.flatMap(({ controls }) => controls.filter((row) => row.control === control));
      return {
        control,
        changed: total(rows, 'changed'),
        violatedBefore: total(rows, 'violatedBefore'),
        violatedAfter: total(rows, 'violatedAfter'),
        newlyViolated: total(rows, 'newlyViolated'),
        noLongerViolated: total(rows, 'noLongerViolated'),
      };
    }),
    actionChanges: [...moves.values()].map((rows) => ({ ...rows[0], count: total(rows, 'count') })),
    examples: parts.flatMap(({ examples }) => examples),
  };
}
