import type { Finding } from '../finding.js';
import { lastStatusDecision } from '../triage.js';
import { endingOf, type Ending, type IssueLink, type Shown } from './link.js';
import { predates } from './read-back.js';
import { destinationOf, leadsTo, returnedLink, type Route } from './route.js';

export const SYNC_ACTIONS = {
  CREATE: 'Make an issue.',
  PLACE: 'Put a new issue under its parent.',
  UPDATE: "Rewrite Probative's part of the issue's body.",
  CLOSE: 'Close the issue.',
  REOPEN: 'Reopen the issue.',
  MOVE: 'Close the issue, because the finding is routed elsewhere.',
  ANNOUNCE: 'Tell a webhook of a call that has a violation.',
  NONE: 'Send nothing.',
} as const;

export type SyncAction = keyof typeof SYNC_ACTIONS;

export interface Plan {
  action: SyncAction;
  reason: string;
}

export interface Situation {
  /** Null when no evidence supports it any more. */
  finding: Finding | null;
  link: IssueLink | null;
  route: Route | null;
  /** Whether the route's cap allows another issue. */
  room: boolean;
  /** Of what the issue should say now. */
  digest: string;
}

export const ENDINGS: Record<Ending, string> = {
  RESOLVED: 'The finding is resolved.',
  WONT_FIX: 'The finding is classed WONT_FIX.',
  WITHDRAWN: 'No evidence supports the finding any more: it was retracted, or is now judged by other rules.',
};

const none = (reason: string): Plan => ({ action: 'NONE', reason });

/** In evidence time, so that importing an old campaign overrules nobody. A call counts whatever its date. */
function occurredSince({ source, latest, latestReceivedAt, occurrenceCount }: Finding, shown: Shown): boolean {
  // The count alone would miss a late call, once another has been retracted.
  if (source === 'SESSIONS' && ((latestReceivedAt ?? '') > shown.at || occurrenceCount > shown.occurrences))
    return true;
  if (latest.at === null || shown.latestAt === null) return occurrenceCount > shown.occurrences;
  return latest.at > shown.latestAt;
}

/** Whether a person reopened the finding after another closed its issue. */
function reopenedSince({ triage }: Finding, { shown, closedAt }: IssueLink): boolean {
  const last = lastStatusDecision(triage);
  return last?.reopened === true && last.at > shown.at && last.at >= (closedAt ?? '');
}

function planNewIssue({ finding, link, route, room }: Situation): Plan {
  const ending = endingOf(finding);
  if (!finding || ending) return none(ENDINGS[ending ?? 'WITHDRAWN']);
  if (!route) return none('No route matches the finding.');
  if (link && returnedLink(link, route)) {
    return { action: 'REOPEN', reason: `The route ${route.name} leads back to an earlier issue.` };
  }
  if (route.start !== null && (finding.latest.at ?? '') < route.start) {
    return none(`The finding has not been seen since the start of the route ${route.name}.`);
  }
  if (!room) return none(`The route ${route.name} has reached its cap of ${route.maxNewPerDay} new issues a day.`);
  return { action: 'CREATE', reason: `The route ${route.name} matches the finding.` };
}

function planMove(situation: Situation, link: IssueLink): Plan | null {
  const { route } = situation;
  if (!route || leadsTo(route, link) || planNewIssue(situation).action === 'NONE') return null;
  return { action: 'MOVE', reason: `The finding now takes the route ${route.name}, and has its issue there.` };
}

function planOpenIssue(situation: Situation, link: IssueLink): Plan {
  const ending = endingOf(situation.finding);
  if (ending && ending !== link.keptOpenAgainst) return { action: 'CLOSE', reason: ENDINGS[ending] };
  const move = planMove(situation, link);
  if (move) return move;
  if (situation.digest !== link.shown.digest) return { action: 'UPDATE', reason: 'The finding has changed.' };
  const { parent } = destinationOf(situation.route, link);
  const isFull = parent === link.fullParent;
  if (!link.placed && !isFull) return { action: 'PLACE', reason: 'The issue is not yet under its parent.' };
  if (ending) return none('A person reopened the issue, so it stays open.');
  if (link.placed) return none('The issue is up to date.');
  return none(`The parent ${parent} was full, so the issue has none. To give it one, name another in the route.`);
}

function planClosedIssue(situation: Situation, link: IssueLink): Plan {
  const { finding } = situation;
  const ending = endingOf(finding);
  if (!finding || ending) return none(ENDINGS[ending ?? 'WITHDRAWN']);
  const hasOccurred = occurredSince(finding, link.shown) && !predates(finding, link.closedAt);
  if (link.closedByPerson && !hasOccurred && !reopenedSince(finding, link)) {
    return none(`A person ${link.state.toLowerCase()} the issue, and the finding has not occurred since.`);
  }
  if (link.state === 'DELETED') return planNewIssue(situation);
  const reason = link.closedByPerson && hasOccurred ? 'The finding occurred again.' : 'The finding stands again.';
  return planMove(situation, link) ?? { action: 'REOPEN', reason };
}

/** The next thing to do about one finding. */
export function planOf(situation: Situation): Plan {
  const { link } = situation;
  if (!link || link.state === 'NONE') return planNewIssue(situation);
  return link.state === 'OPEN' ? planOpenIssue(situation, link) : planClosedIssue(situation, link);
}
