import { DAY_MS } from '#lib/domain/events';
import type { Finding } from '../finding.js';
import type { FindingSeverity } from '../severity.js';
import type { FindingClass } from '../triage.js';
import type { Destination, IssueLink, Shown } from './link.js';

export interface Route {
  name: string;
  /** A list that is absent matches everything. */
  match: { class?: FindingClass[]; severity?: FindingSeverity[]; release?: string[]; rule?: string[] };
  tracker: string;
  to: Destination;
  /** A finding last seen before this gets no new issue. */
  start: string | null;
  maxNewPerDay: number;
  /** Whether it asks for a message about each call that has a violation. */
  announceCalls: boolean;
}

const allows = (list: string[] | undefined, value: string | undefined): boolean =>
  list === undefined || (value !== undefined && list.includes(value));

export function matches(
  match: Route['match'],
  finding: Pick<Finding, 'class' | 'severity' | 'subject' | 'rule'>,
): boolean {
  return (
    allows(match.class, finding.class) &&
    allows(match.severity, finding.severity) &&
    allows(match.release, finding.subject.release) &&
    allows(match.rule, finding.rule)
  );
}

/** The first route that matches. */
export const routeOf = (routes: Route[], finding: Finding): Route | null =>
  routes.find(({ match }) => matches(match, finding)) ?? null;

/** To where the issue was put, or to where it is now. Trackers ignore the case of a project's name. */
export const leadsTo = (route: Route, { tracker, to, issue }: Pick<IssueLink, 'tracker' | 'to' | 'issue'>): boolean =>
  route.tracker === tracker &&
  [to.project, issue?.project].some((project) => project?.toLowerCase() === route.to.project.toLowerCase());

/** A parent that was refused can be corrected in the route. */
export const destinationOf = (route: Route | null, link: IssueLink): Destination =>
  route && leadsTo(route, link) ? route.to : link.to;

/** An intent counts as an issue, because it may have made one, and for as long as it may yet make one. */
export function hasRoom(route: Route, links: Iterable<IssueLink>, now: number): boolean {
  const counts = (link: IssueLink): boolean =>
    link.route === route.name &&
    (link.state !== 'NONE' || link.pending !== null) &&
    (now - Date.parse(link.since) < DAY_MS || (link.pending === 'CREATE' && leadsTo(route, link)));
  return [...links].filter(counts).length < route.maxNewPerDay;
}

export function intendedLink(route: Route, shown: Shown, earlier: IssueLink | null): IssueLink {
  const isRetry = earlier?.pending === 'CREATE' && leadsTo(route, earlier);
  return {
    tracker: route.tracker,
    to: route.to,
    route: route.name,
    since: isRetry ? earlier.since : shown.at,
    issue: null,
    state: 'NONE',
    pending: 'CREATE',
    placed: false,
    fullParent: null,
    reopenings: null,
    closedByPerson: false,
    closedAt: null,
    keptOpenAgainst: null,
    shown,
    former: earlier?.former ?? [],
  };
}

/** Takes up the closed issue that the finding once had where the route leads, if it had one. */
export function returnedLink(link: IssueLink, route: Route): IssueLink | null {
  const place = link.former.find((former) => leadsTo(route, former));
  if (!place) return null;
  const former = link.former.filter((other) => other !== place);
  return {
    ...link,
    ...place,
    route: route.name,
    state: 'CLOSED',
    closedAt: null,
    placed: true,
    fullParent: null,
    former,
  };
}
