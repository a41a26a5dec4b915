import { streamId, streamName } from '#lib/domain/events';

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

export const sessionStream = (id: string): string => streamName('session', id);
export const sessionOfStream = (stream: string): string | null => streamId('session', stream);
