import { REVIEWS_QUERY } from '#lib/domain/graphql';
import { REVIEW_STATUSES, type ReviewStatus } from '#lib/domain/policy';
import { Named } from '../frame/links.js';
import { oneOf, type Page } from '../frame/page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice } from '../parts/forms.js';
import { FROM_OLDEST, Listed, readList } from '../parts/lists.js';
import { words } from '../parts/values.js';
import { RulingForm } from './review-forms.js';
import { ReviewList } from './review-list.js';

const STATUSES = Object.keys(REVIEW_STATUSES) as ReviewStatus[];

export const reviewsPage: Page = {
  path: '/reviews',
  section: 'Reviews',
  async show(request) {
    const listed = await unlessRefused(async () => {
      const status = oneOf(STATUSES, request.params.status) ?? 'PENDING';
      const list = await readList(
        request,
        { noun: `${words(status)} review`, sorts: FROM_OLDEST },
        async (place) => (await request.query(REVIEWS_QUERY, { status, ...place })).page,
      );
      return (
        <Listed
          list={list}
          empty={status === 'PENDING' ? 'No review awaits approval.' : `No review is ${words(status)}.`}
        >
          <ReviewList
            reviews={list.nodes}
            where={({ sessionId }) => [' in ', <Named page="session" id={sessionId} />]}
            ruling={(review) => <RulingForm review={review} />}
          />
        </Listed>
      );
    });
    const body = (
      <>
        <Filters request={request}>
          <Choice
            label="Status"
            name="status"
            value={request.params.status ?? 'PENDING'}
            options={STATUSES}
            nameOf={words}
          />
        </Filters>
        {listed}
        <p class="faint">
          A review disputes a violation or adds a missed one, and is made on its call's page. It counts once someone
          with another credential approves it. Whoever made it can take it back.
        </p>
      </>
    );
    return { title: 'Reviews', body };
  },
};
