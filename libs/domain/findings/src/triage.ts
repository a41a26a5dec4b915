import { z } from 'zod';
import {
  canonicalJson,
  describeIssues,
  nameSchema,
  readPayload,
  ProbativeError,
  streamName,
  type Draft,
  type LedgerEvent,
} from '#lib/domain/events';

export const TRIAGE = 'probative.finding.triage';

export const findingStream = (fingerprint: string): string => streamName('finding', fingerprint);

export const CLASS_MEANINGS = {
  NEEDS_REVIEW: 'Nobody has classified it.',
  CARRY_FORWARD_PATCH: 'A defect of the product, to fix in a patch.',
  CARRY_FORWARD_NEXT_RELEASE: 'A defect of the product, to fix in the next release.',
  HARNESS_DEFECT: 'The test harness is at fault, not the product.',
  DOCUMENTATION_DEFECT: 'The product is right, and what was written about it is not.',
  WONT_FIX: 'Known and accepted. Its issue is never reopened.',
} as const;

export type FindingClass = keyof typeof CLASS_MEANINGS;
export const FINDING_CLASSES = Object.keys(CLASS_MEANINGS) as FindingClass[];

const triageSchema = z.object({
  /** Null leaves the class as it is. */
  class: z.enum(FINDING_CLASSES).nullable(),
  /** Set when a person resolves it: the evidence time of the latest occurrence then known. */
  resolvedThrough: z.iso.datetime().nullable(),
  /** With that: when the last of those occurrences arrived, and how many there were. */
  known: z.object({ receivedAt: z.string(), occurrences: z.int() }).optional(),
  /** Set when a person undoes a resolve. */
  reopened: z.literal(true).optional(),
  reason: z.string().trim().min(1, 'triage needs a reason').max(2000),
  /** The person, when the submitter is a shared credential. */
  author: nameSchema.nullable(),
});

export interface Triage extends z.infer<typeof triageSchema> {
  eventId: string;
  submitter: string;
  at: string;
}

export const classOf = (triage: Triage[]): FindingClass =>
  triage.findLast((decision) => decision.class !== null)?.class ?? 'NEEDS_REVIEW';

/** The latest resolve or reopen. */
export const lastStatusDecision = (triage: Triage[]): Triage | undefined =>
  triage.findLast(({ resolvedThrough, reopened }) => resolvedThrough !== null || reopened);

export interface TriageRequest {
  class: FindingClass | null;
  resolve: boolean;
  reopen?: boolean;
  reason: string;
  author: string | null;
}

/** What triage needs to know of a finding. */
interface Triaged {
  fingerprint: string;
  source: string;
  latest: { at: string | null };
  latestReceivedAt: string | null;
  occurrenceCount: number;
  triage: Triage[];
}

/** Null when the request repeats the finding's latest triage, so that a retry stores nothing. */
export function triageDraft(finding: Triaged, { resolve, reopen, ...request }: TriageRequest): Draft | null {
  if (resolve ? reopen : request.class === null && !reopen)
    throw new ProbativeError('BAD_INPUT', 'Give a class, or either resolve or reopen the finding.');
  if ((resolve || reopen) && finding.source !== 'SESSIONS') {
    throw new ProbativeError(
      'BAD_INPUT',
      `Finding ${finding.fingerprint} comes from ${finding.source.toLowerCase()}, so only later clean evidence resolves it. To accept it, give it the class WONT_FIX.`,
    );
  }
  const parsed = triageSchema.safeParse({
    ...request,
    resolvedThrough: resolve ? finding.latest.at : null,
    ...(resolve && { known: { receivedAt: finding.latestReceivedAt ?? '', occurrences: finding.occurrenceCount } }),
    ...(reopen && { reopened: true }),
  });
  if (!parsed.success) {
    const { path, message } = describeIssues(parsed.error);
    throw new ProbativeError('BAD_INPUT', `Invalid ${path.join('.')}: ${message}.`);
  }
  const text = canonicalJson(parsed.data);
  const last = finding.triage.at(-1);
  if (last && canonicalJson(triageSchema.parse(last)) === text) return null;
  return {
    type: TRIAGE,
    stream: findingStream(finding.fingerprint),
    // Of two people who decide at once, the second gets a conflict and does not overrule the first unseen.
    identity: `after ${last?.eventId ?? 'none'}`,
    occurredAt: null,
    details: {},
    data: Buffer.from(text),
  };
}

/** A finding's stream as its triage decisions, oldest first. */
export function triageOf(events: LedgerEvent[]): Triage[] {
  return events.flatMap((event) => {
    if (event.type !== TRIAGE || event.conflictsWith !== null) return [];
    const record = readPayload(event, triageSchema);
    return record ? [{ ...record, eventId: event.id, submitter: event.submitter, at: event.receivedAt }] : [];
  });
}
