import type { CallNotice, Destination, IssueRef, RemoteIssue } from '#lib/domain/findings';

export type { Destination, IssueRef, RemoteIssue };

/** An issue's text, free of any format. Every string is plain text, which each tracker's renderer keeps inert. */
export type IssueBlock =
  | { kind: 'paragraph'; text: string }
  | { kind: 'facts'; rows: [label: string, value: string][] }
  | { kind: 'code'; text: string }
  /** The address is the operator's own, and never comes from evidence. */
  | { kind: 'link'; text: string; url: string };

export interface IssueContent {
  fingerprint: string;
  title: string;
  blocks: IssueBlock[];
  /** The finding as data, for a receiver that is a program. */
  data: Record<string, unknown>;
  /**
   * How many writes to this finding's issue have been recorded as done. A retry has the same number and the next change
   * a higher one, so a webhook can tell a second close from a repeat of the first. It is no part of the issue's text.
   */
  revision: number;
}

/** How far a tracker's clock may be behind ours. */
export const CLOCK_SKEW_MS = 10 * 60_000;

export function closingTime(open: boolean, time: string | null | undefined): string | undefined {
  const ms = Date.parse(time ?? '');
  return open || Number.isNaN(ms) ? undefined : new Date(ms).toISOString();
}

export type TrackerFailure =
  /** The tracker said no, so nothing was written: bad credentials, an unknown project, invalid content. */
  | 'REFUSED'
  /** Nothing was written, and nothing should be asked for `retryAfterMs`. */
  | 'RATE_LIMITED'
  /** A 5xx, a time-out or a lost connection. A write may or may not have happened. */
  | 'UNCERTAIN';

/** Its message is shown to users, and never holds a credential. */
export class TrackerError extends Error {
  constructor(
    readonly failure: TrackerFailure,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
    this.name = 'TrackerError';
  }
}

export class Refused extends TrackerError {
  constructor(message: string) {
    super('REFUSED', message);
  }
}

/** For `catch`, where the work can go on without what the tracker refused. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof Refused) return null;
  throw error;
}

/** A 404 with a valid credential. From `find` and `read`, it means that the whole project is missing or hidden. */
export class NotFound extends Refused {}

/** The tracker finds this write invalid. Unlike missing access, that does not change with time. */
export class Rejected extends Refused {}

/** The project is archived, or has its issues turned off. */
export class ProjectClosed extends Rejected {}

/** The parent has as many children as the tracker allows. */
export class ParentFull extends Rejected {}

/** An adapter is a plain object of functions. It throws only TrackerError, and never retries a write. */
export interface Tracker {
  /**
   * The issue that carries the fingerprint's mark, open or closed, among those made at or after `since`.
   * It lists issues, because search indexes lag.
   */
  find(to: Destination, fingerprint: string, since: string): Promise<RemoteIssue | null>;
  /** The one request that makes the issue is the last that this sends. */
  create(to: Destination, content: IssueContent): Promise<RemoteIssue>;
  /** What has to follow a create, such as linking to the parent. It writes only what is missing. */
  place(issue: IssueRef, to: Destination): Promise<void>;
  /** Null when it was deleted. An issue that moved is returned under its new name. Absent if it cannot be read back. */
  read?(issue: IssueRef): Promise<RemoteIssue | null>;
  /** How many times it has gone from closed to open, by anyone. Present if `read` is. */
  reopenings?(issue: IssueRef): Promise<number>;
  /** Replaces only the part of the body that Probative wrote. The title, labels and people's text stay. */
  update(issue: IssueRef, content: IssueContent): Promise<void>;
  close(issue: IssueRef, content: IssueContent, outcome: 'FIXED' | 'NOT_PLANNED'): Promise<void>;
  reopen(issue: IssueRef, content: IssueContent): Promise<void>;
  /** Tells of one call. `url` is its page in the console. It is safe to send twice. */
  announce?(to: Destination, notice: CallNotice & { url: string | null }): Promise<void>;
}

export interface TrackerAccess {
  /** The API's base address, or a webhook's endpoint. */
  url: string;
  /** A token, or a webhook's signing secret. */
  secret: string;
  /** For one request. */
  timeoutMs: number;
  /** The least time between two writes, in place of the tracker's own default. */
  writeIntervalMs?: number;
  /** Ends the requests under way, when the server stops. */
  signal?: AbortSignal;
}
