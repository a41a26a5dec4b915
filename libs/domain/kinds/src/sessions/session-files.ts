import type { Leaf } from '#lib/domain/events';
import { fhirBundleOf, type SessionAnswer, type WholeSession } from '#lib/domain/answers';
import { CALL_COLUMNS, callRow, rateRows, type RatesTable } from './call-tables.js';
import { csvFile, csvRows, jsonLines, RESULTS_FOLDER, type Output } from '../output.js';

const FOLDER = `${RESULTS_FOLDER}sessions`;
const DECISIONS = `${FOLDER}/decisions.csv`;
const VIOLATIONS = `${FOLDER}/violations.csv`;

export function sessionHeadings(redacted: boolean): Output[] {
  const decisions = csvRows(DECISIONS, [['session', 'event', 'time', 'policy_version', 'action', 'codes']]);
  return redacted
    ? [decisions]
    : [decisions, csvRows(VIOLATIONS, [['session', 'request', 'event', 'control', 'severity', 'description']])];
}

/** From leaves alone, so a redacted bundle has these too. */
export function decisionRows(id: string, leaves: Leaf[]): Output {
  return csvRows(
    DECISIONS,
    leaves.flatMap(({ id: event, occurredAt, conflictsWith, decision }) =>
      decision?.action && conflictsWith === null
        ? [[id, event, occurredAt, decision.policyVersion, decision.action, decision.codes.join(' ')]]
        : [],
    ),
  );
}

export function sessionFiles({ session, turns, replay }: WholeSession): Output[] {
  const { id, turnCount, startedAt, disclosure, disclosedBeforeProtectedData, policyVersions } = session;
  const violations = turns.flatMap((turn) => turn.violations);
  const counted = session.withdrawal ? [] : violations;
  const answers = {
    id,
    turnCount,
    startedAt,
    disclosure: disclosure && {
      how: disclosure.how,
      at: disclosure.at,
      secondsFromStart: disclosure.secondsFromStart,
      request: disclosure.turn.requestId,
    },
    disclosedBeforeProtectedData,
    humanRequests: session.humanRequests.map(({ turn, outcome }) => ({ request: turn.requestId, outcome })),
    optOuts: session.optOuts.map(({ turn, turnsAfter }) => ({ request: turn.requestId, turnsAfter })),
    policyVersions,
    violations: violations.map(({ control, severity, requestId: request }) => ({ control, severity, request })),
    replay: { status: replay.status, evaluated: replay.evaluated, notMatching: replay.events },
  };
  return [
    jsonLines(`${FOLDER}/sessions.ndjson`, [answers]),
    csvRows(
      VIOLATIONS,
      counted.map(({ requestId, eventIds, control, severity, description, reportedDescription }) => [
        id,
        requestId,
        eventIds[0],
        control,
        severity,
        description ?? reportedDescription,
      ]),
    ),
    jsonLines(`${FOLDER}/fhir.ndjson`, turns.map(fhirBundleOf)),
  ];
}

/** Every call has a row here, whether it counts or not. */
export function callFiles(session: SessionAnswer, isFirst: boolean): Output[] {
  const reviews = session.reviews.length > 0 ? [jsonLines(`${FOLDER}/reviews.ndjson`, session.reviews)] : [];
  return [csvRows(`${FOLDER}/calls.csv`, [...(isFirst ? [CALL_COLUMNS] : []), callRow(session)]), ...reviews];
}

export const ratesFile = (table: RatesTable): Output => csvFile(`${FOLDER}/rates.csv`, rateRows(table));
