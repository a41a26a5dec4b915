import { allNodes, REVIEWS_QUERY, type ReviewData } from '#lib/domain/graphql';
import { REVIEW_STATUSES, type ReviewStatus } from '#lib/domain/policy';
import { Named } from '../frame/links.js';
import { nextPage, oneOf, type Page, type PageRequest } from '../frame/page.js';
import { Choice } from '../parts/forms.js';
import { NextPage, Notice } from '../parts/layout.js';
import { words } from '../parts/values.js';
import { RulingForm } from './review-forms.js';
import { ReviewList } from './review-list.js';

const STATUSES = Object.keys(REVIEW_STATUSES) as ReviewStatus[];

/** The one that has just left the queue. It is read again, so that an address cannot claim a ruling. */
async function justRuled({ query, params: { call, ruled } }: PageRequest): Promise<ReviewData | undefined> {
  if (call === undefined) return undefined;
  return (await allNodes(query, REVIEWS_QUERY, { sessionId: call })).find(({ eventId }) => eventId === ruled);
}

export const reviewsPage: Page = {
  path: '/reviews',
  section: 'Reviews',
  async show(request) {
    const status = oneOf(STATUSES, request.params.status) ?? 'PENDING';
    const { page } = await request.query(REVIEWS_QUERY, { status, after: request.params.after });
    const ruled = await justRuled(request);
    const body = (
      <>
        {ruled && (
          <Notice
            title={[
              `The ${words(ruled.kind)} of ${ruled.control} in `,
              <Named page="session" id={ruled.sessionId} />,
              ` is ${words(ruled.status)}.`,
            ]}
          />
        )}
        <p>
          A review disputes a violation or adds a missed one, and is made on its call's page. It counts once someone
          with another credential approves it. Whoever made it can decline it, to take it back.
        </p>
        <form class="fields" action="/reviews">
          <Choice label="Status" name="status" value={status} options={STATUSES} />
          <button>Filter</button>
        </form>
        <ReviewList
          reviews={page.nodes}
          empty={status === 'PENDING' ? 'No review awaits approval.' : `No review is ${words(status)}.`}
          where={({ sessionId }) => [' in ', <Named page="session" id={sessionId} />]}
          ruling={(review) => <RulingForm review={review} back="queue" />}
        />
        <NextPage href={nextPage({ ...request, params: { status } }, page)} />
      </>
    );
    return { title: 'Reviews', body };
  },
};
