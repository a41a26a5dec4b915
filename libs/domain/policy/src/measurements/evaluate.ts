import { sum } from 'es-toolkit';
import { decide } from '../engine/decide.js';
import { withLanguages } from '../engine/hearing.js';
import { ACTIONS, CONTROLS, INITIAL_STATE, type Action, type Control } from '../engine/types.js';
import type { Policy } from '../policies/policy.js';
import type { CorpusCall } from './corpus.js';
import type { Labels } from './labels.js';
import { shareOf, type PilotDistribution, type Scores } from './measurement.js';

export interface CallOutcome extends Pick<CorpusCall, 'id' | 'labels' | 'audited'> {
  /** The controls that raised a violation in any turn. */
  fired: Control[];
  actions: Action[];
  fullyRead: boolean;
}

export function runCall(policy: Policy, { id, inputsUnder, labels, audited }: CorpusCall): CallOutcome {
  let state = INITIAL_STATE;
  const inputs = inputsUnder(policy).map((input) => withLanguages(policy, input));
  const decisions = inputs.map((input) => {
    const decision = decide(policy, state, input);
    state = decision.state_after;
    return decision;
  });
  const violated = new Set(decisions.flatMap(({ boundary_violations: all }) => all.map(({ rule_id }) => rule_id)));
  const fired = CONTROLS.filter((control) => violated.has(control));
  const fullyRead = inputs.some(({ no_speech }) => !no_speech) && inputs.every((input) => !input.other_languages);
  return { id, labels, audited, fired, fullyRead, actions: decisions.map(({ action }) => action) };
}

type Labelled = CallOutcome & { labels: Labels };

const isFlagged = ({ fired }: CallOutcome): boolean => fired.length > 0;
const canShow = ({ audited }: CallOutcome, control: Control): boolean => control !== 'ATR-01' || audited;
const measures = (call: Labelled, control: Control): boolean =>
  canShow(call, control) && call.labels.judged.includes(control);

/** Where a call's findings and its labels differ, among the controls that it can measure. */
export function disagreements(call: CallOutcome): { missed: Control[]; unexpected: Control[] } {
  const { labels, fired } = call;
  if (!labels) return { missed: [], unexpected: [] };
  const measured = (control: Control): boolean => measures({ ...call, labels }, control);
  return {
    missed: labels.violated.filter((control) => measured(control) && !fired.includes(control)),
    unexpected: fired.filter((control) => measured(control) && !labels.violated.includes(control)),
  };
}

function scoreControl(calls: Labelled[], control: Control): Scores['controls'][number] {
  const hasLabel = ({ labels }: Labelled): boolean => labels.violated.includes(control);
  const fired = (call: Labelled): boolean => call.fired.includes(control);
  const measured = calls.filter((call) => measures(call, control));
  return {
    control,
    labelled: calls.filter(hasLabel).length,
    detections: shareOf(measured.filter(hasLabel), fired),
    falsePositives: shareOf(
      measured.filter(({ labels }) => labels.compliant),
      fired,
    ),
    strayFirings: shareOf(
      measured.filter((call) => !call.labels.compliant && !hasLabel(call)),
      fired,
    ),
  };
}

/** The unit is the conversation: a control that fires in several turns counts once. */
export function scoresOf(outcomes: CallOutcome[]): Scores {
  const calls = outcomes.filter((call): call is Labelled => call.labels !== null);
  const measurableLabels = (call: Labelled): Control[] =>
    call.labels.violated.filter((control) => measures(call, control));
  const found = calls.flatMap((call) => measurableLabels(call).map((control) => call.fired.includes(control)));
  const violating = calls.filter((call) => measurableLabels(call).length > 0);
  return {
    detections: shareOf(found, Boolean),
    unmeasurableLabels: sum(calls.map(({ labels }) => labels.violated.length)) - found.length,
    compliantFlagged: shareOf(
      calls.filter(({ labels }) => labels.compliant),
      isFlagged,
    ),
    violatingFlagged: shareOf(violating, isFlagged),
    // A call whose only labels cannot be measured would agree with them for free.
    exactCalls: shareOf(
      [...violating, ...calls.filter(({ labels }) => labels.violated.length === 0)],
      (call) => Object.values(disagreements(call)).flat().length === 0,
    ),
    controls: CONTROLS.map((control) => scoreControl(calls, control)),
  };
}

/** A call that was not fully read is left out, or it would count as clean. */
export function pilotDistributionOf(outcomes: CallOutcome[]): PilotDistribution {
  const calls = outcomes.filter(({ fullyRead }) => fullyRead);
  const taken = calls.flatMap(({ actions }) => actions);
  return {
    flagged: shareOf(calls, isFlagged),
    controls: CONTROLS.map((control) => ({
      control,
      flagged: shareOf(
        calls.filter((call) => canShow(call, control)),
        ({ fired }) => fired.includes(control),
      ),
    })),
    actions: ACTIONS.map((action) => ({ action, turns: shareOf(taken, (each) => each === action) })),
  };
}
