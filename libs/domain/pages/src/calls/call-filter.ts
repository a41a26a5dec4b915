import { pick } from 'es-toolkit';
import type { SessionFilter } from '#lib/domain/graphql';
import { oneOf } from '../frame/page.js';

/** Each count of the rates has the list that holds exactly its calls. */
export const CALL_LISTS = {
  violating: { label: 'With any violation', filter: { violating: true } },
  judged: { label: 'Judged: read in full', filter: { fullyRead: true } },
  violated: { label: 'Judged, and violated', filter: { fullyRead: true, violating: true } },
  'violated-as-reviewed': {
    label: 'Judged, and violated as reviewed',
    filter: { fullyRead: true, violating: true, asReviewed: true },
  },
  clean: { label: 'Judged, with no violation', filter: { violating: false } },
  'not-fully-read': { label: 'Not fully read', filter: { fullyRead: false } },
  'violated-not-fully-read': { label: 'Not fully read, and violated', filter: { fullyRead: false, violating: true } },
  rejected: { label: 'Rejected', filter: { standing: 'REJECTED' } },
  withdrawn: { label: 'Retracted or superseded', filter: { standing: 'WITHDRAWN' } },
  'under-review': { label: 'Awaiting approval of a review', filter: { underReview: true } },
  unapproved: { label: 'Reviewed with no approval', filter: { fullyRead: true, reviewedWithoutApproval: true } },
} satisfies Record<string, { label: string; filter: SessionFilter }>;

export type CallList = keyof typeof CALL_LISTS;
export const CALL_LIST_NAMES = Object.keys(CALL_LISTS) as CallList[];

/** In an address, it stands for the calls that name no actor. No actor can be called this. */
export const UNNAMED_ACTOR = '\t';

const PARAMS = ['from', 'to', 'actor', 'show', 'control', 'version'] as const;

export type CallParams = Partial<Record<(typeof PARAMS)[number], string>>;

export const callParamsOf = (params: Partial<Record<string, string>>): CallParams => pick(params, PARAMS);

export function sessionFilterOf({ from, to, actor, show, control, version }: CallParams): SessionFilter {
  const list = oneOf(CALL_LIST_NAMES, show);
  return {
    from,
    to,
    ...(actor === UNNAMED_ACTOR ? { hasActor: false } : { actor }),
    violatedControl: control,
    policyVersion: version,
    ...(list && CALL_LISTS[list].filter),
  };
}
