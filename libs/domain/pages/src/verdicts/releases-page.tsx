import { countOf } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import type { Page } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Field } from '../parts/forms.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { NO_RELEASE } from './release-choice.js';
import { RELEASES_QUERY, ReleaseTable } from './release-table.js';

const COUNTS = gql(`{ releases(imported: true, first: 1) { totalCount }
  campaigns(withoutRelease: true, first: 1) { totalCount } }`);

export const releasesPage: Page = {
  path: '/releases',
  section: 'Releases',
  async show(request) {
    const { query, params } = request;
    const { releases, campaigns } = await query(COUNTS);
    const strays = campaigns.totalCount ?? 0;
    const listed = await unlessRefused(async () => {
      const list = await readList(
        request,
        { noun: 'release', sorts: FROM_NEWEST },
        async (place) => (await query(RELEASES_QUERY, { search: params.search?.trim(), ...place })).releases,
      );
      return (
        <Listed list={list} empty="No release's id holds that.">
          <ReleaseTable releases={list.nodes} />
        </Listed>
      );
    });
    const body = (
      <>
        {releases.totalCount === 0 ? (
          <NothingStored what="release" />
        ) : (
          [
            <Filters request={request}>
              <Field label="Part of its id" name="search" value={params.search} />
            </Filters>,
            listed,
          ]
        )}
        {strays > 0 && (
          <p>
            Also stored:{' '}
            <To place={{ page: 'campaigns', release: NO_RELEASE }}>{countOf(strays, 'campaign')} without a release</To>.
          </p>
        )}
        <p class="faint">
          Trials that were imported without <code>--release</code> are only under <a href="/evaluations">Evaluations</a>
          .
        </p>
      </>
    );
    return { title: 'Releases', body };
  },
};
