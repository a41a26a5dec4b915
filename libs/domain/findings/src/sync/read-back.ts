import type { Finding } from '../finding.js';
import { endingOf, leftLink, type IssueLink, type IssueRef } from './link.js';

export interface RemoteIssue extends IssueRef {
  open: boolean;
  /** When it was last closed, if it is closed and the tracker says. In the form of `toISOString`. */
  closedAt?: string;
  /** Counted only while a close is intended. */
  reopenings?: number;
}

export interface News {
  link: IssueLink;
  /** Null if it is not worth telling. */
  reason: string | null;
}

/** Whether the latest occurrence was received before the close. */
export function predates({ latestReceivedAt, latest }: Finding, closedAt: string | null): boolean {
  const cameAt = latestReceivedAt ?? latest.at;
  return cameAt !== null && closedAt !== null && cameAt < closedAt;
}

/** The occurrence is noted, so that a late file of its campaign does not pass for a new one. */
function closedByPerson(link: IssueLink, finding: Finding | null): IssueLink {
  const closed = { ...link, state: 'CLOSED', pending: null, closedByPerson: true, keptOpenAgainst: null } as const;
  if (!finding || !predates(finding, link.closedAt)) return closed;
  return { ...closed, shown: { ...link.shown, latestAt: finding.latest.at, occurrences: finding.occurrenceCount } };
}

/** The count tells a close that never arrived from one that was undone, and needs no clock. */
const wasReopened = ({ pending, reopenings }: IssueLink, remote: RemoteIssue): boolean =>
  pending === 'CLOSE' && reopenings !== null && (remote.reopenings ?? 0) > reopenings;

/**
 * What the tracker's answer adds to a link, or null if nothing. A change that the sync did not intend is a person's.
 * `isLeaving` says that the finding is on its way to another route.
 */
export function readBack(
  link: IssueLink,
  remote: RemoteIssue | null,
  finding: Finding | null,
  isLeaving = false,
): News | null {
  if (!remote) {
    const deleted = { state: 'DELETED', pending: null, closedByPerson: true, keptOpenAgainst: null } as const;
    return { link: { ...link, ...deleted }, reason: 'A person deleted the issue.' };
  }
  const { open, project, key, url, closedAt = null } = remote;
  const moved = project !== link.issue?.project || key !== link.issue.key;
  // Its parent was in the project that it left.
  const seen = { ...link, issue: { project, key, url }, closedAt, placed: link.placed || moved };
  if (wasReopened(link, remote)) {
    // As if the close had been answered, and only then read back. What it wrote in the body is not known.
    const closed = { ...seen, state: 'CLOSED', pending: null, shown: { ...link.shown, digest: '' } } as const;
    if (!open) return { link: closedByPerson(closed, finding), reason: 'A person closed the issue.' };
    if (isLeaving) return { link: leftLink(closed), reason: 'A person reopened the issue, so it is left to them.' };
    return readBack(closed, remote, finding);
  }
  const turned = open !== (link.state === 'OPEN');
  const byPerson = link.pending === null;
  // It was open in between, as after a reopening whose reply was lost. The sync would have recorded its own close.
  const closedAgain = !moved && closedAt !== null && link.closedAt !== null && closedAt > link.closedAt;
  if (!open && (turned ? byPerson : closedAgain)) {
    return { link: closedByPerson(seen, finding), reason: 'A person closed the issue.' };
  }
  if (!turned) {
    if (moved) return { link: seen, reason: 'A person moved the issue.' };
    return closedAt === link.closedAt ? null : { link: seen, reason: null };
  }
  return {
    link: {
      ...seen,
      state: open ? 'OPEN' : 'CLOSED',
      pending: null,
      closedByPerson: false,
      keptOpenAgainst: byPerson ? endingOf(finding) : null,
    },
    reason: `${byPerson ? 'A person' : 'An earlier sync'} ${open ? 'reopened' : 'closed'} the issue.`,
  };
}
