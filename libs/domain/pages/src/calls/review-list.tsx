import { capitalize } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import type { ReviewData } from '#lib/domain/graphql';
import { REVIEW_STATUSES } from '#lib/domain/policy';
import { Cited } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { None, Time, words } from '../parts/values.js';
import type { ActData } from '../policy/session-data.js';

export function Act({ verb, act }: { verb: string; act: ActData }): VNode {
  const { author, submitter, at, reason, eventId } = act;
  return (
    <p>
      {verb} by {author === null ? submitter : `${author} (${submitter})`}, <Time at={at} />
      <Cited eventIds={[eventId]} />
      {reason && [
        ': ',
        reason.value === null ? (
          <None>Reason withheld: your credential lacks the scope "text".</None>
        ) : (
          <q>{reason.value}</q>
        ),
      ]}
    </p>
  );
}

interface Props {
  reviews: ReviewData[];
  empty?: string;
  /** What a review is about: its call, or its turns. */
  where: (review: ReviewData) => ComponentChildren;
  /** Shown under one that awaits approval. */
  ruling?: (review: ReviewData) => ComponentChildren;
}

export function ReviewList({ reviews, empty, where, ruling }: Props): VNode {
  if (reviews.length === 0) return <p class="none">{empty}</p>;
  return (
    <ol class="timeline" aria-label="Reviews">
      {reviews.map((review) => (
        <li>
          <p>
            <strong>
              {capitalize(words(review.kind))} of {review.control}
              {where(review)}
            </strong>
          </p>
          <p>
            <Badge value={review.status} /> {REVIEW_STATUSES[review.status]}
          </p>
          <Act verb="Made" act={review} />
          {review.ruling && <Act verb={capitalize(words(review.status))} act={review.ruling} />}
          {review.status === 'PENDING' && ruling?.(review)}
        </li>
      ))}
    </ol>
  );
}
