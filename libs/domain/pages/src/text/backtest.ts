import { countOf } from '#lib/domain/events';
import type { ChangedDecisionData } from '#lib/domain/graphql';
import type { Backtest } from '#lib/domain/policy';
import { heading, list, paragraph, table, type Block } from './blocks.js';

export type BacktestResult = Backtest<ChangedDecisionData> & { candidate: string; digest: string };

const describeRuling = ({ action, violations }: ChangedDecisionData['stored']): string =>
  `${action}, ${violations.map(({ control, severity }) => `${control} ${severity?.toLowerCase() ?? 'unknown'}`).join(', ') || 'no violation'}`;

export function backtestPage(result: BacktestResult): Block[] {
  const { candidate, digest, changedDecisions, decisions, changedSessions, sessions, notCompared, erasedSessions } =
    result;
  const shown = result.examples.map(({ sessionId, requestId, text, stored, candidate }) => ({
    text: `${sessionId} ${requestId ?? ''}${text?.value ? `: "${text.value}"` : ''}`,
    details: [`stored: ${describeRuling(stored)}`, `candidate: ${describeRuling(candidate)}`],
  }));
  return [
    heading(1, `Backtest of ${candidate} (digest ${digest.slice(0, 12)})`),
    paragraph(
      `${changedDecisions} of ${countOf(decisions, 'decision')} would change, in ${changedSessions} of ${countOf(sessions, 'session')}.` +
        (notCompared > 0 ? ` Not compared: ${countOf(notCompared, 'request')} with no readable decision.` : '') +
        (erasedSessions > 0 ? ` Left out, as their speech is erased: ${countOf(erasedSessions, 'session')}.` : ''),
    ),
    table(
      ['Control', 'Changed', 'Violated before', 'Violated after', 'Newly', 'No longer'],
      result.controls.map((row) =>
        [row.control, row.changed, row.violatedBefore, row.violatedAfter, row.newlyViolated, row.noLongerViolated].map(
          String,
        ),
      ),
    ),
    table(
      ['Stored action', 'Would be', 'Decisions'],
      result.actionChanges.map(({ from, to, count }) => [from, to, String(count)]),
    ),
    ...(shown.length > 0 ? [heading(2, 'Changed decisions'), list(shown)] : []),
    ...(shown.length < changedDecisions
      ? [paragraph(`These are ${shown.length} of ${changedDecisions}. Pass --every-change to list them all.`)]
      : []),
  ];
}
