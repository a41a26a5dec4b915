import { ERASURE } from '#lib/domain/events';

export const POLICY = 'probative.policy';
export const POLICIES_STREAM = 'policies';

/** A turn that Probative decided. Its payload is the trace. */
export const DECISION = 'probative.session.decision';
/** An event that another system recorded, as it was received. */
export const RECORDED = 'probative.session.recorded';
/** A person's dispute of a violation, or addition of one. */
export const REVIEW = 'probative.session.review';
/** Another person's approval of a review, or refusal of it. */
export const REVIEW_RULING = 'probative.session.review-ruling';
/** What the figures need of events that are about to be erased. It holds no speech. */
export const REMAINS = 'probative.session.remains';
/** Says whom a session is about. Its identity is a keyed digest of the sender's reference. */
export const SUBJECT = 'probative.session.subject';

/** A session's events of these types are never sealed. */
export const CLEAR_TYPES = [ERASURE, REMAINS, SUBJECT];
export const outlivesErasure = ({ type }: { type: string }): boolean => CLEAR_TYPES.includes(type);
