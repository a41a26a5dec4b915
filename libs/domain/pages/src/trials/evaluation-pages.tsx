import { EVALUATION_QUERY } from '#lib/domain/graphql';
import { found, required, type Page } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { chosenRelease, releaseChoice } from '../verdicts/release-choice.js';
import { CORRECTIONS_QUERY, EVALUATIONS_QUERY } from './data.js';
import { EvaluationTable } from './evaluation-table.js';
import { EvaluationView } from './evaluation-view.js';
import { evaluationsLink } from './shared.js';

export const evaluationsPage: Page = {
  path: '/evaluations',
  section: 'Evaluations',
  async show(request) {
    const { query } = request;
    if ((await query(EVALUATIONS_QUERY, { first: 1 })).evaluations.totalCount === 0)
      return { title: 'Evaluations', body: <NothingStored what="evaluation" /> };
    const listed = await unlessRefused(async () => {
      const release = await chosenRelease(request);
      const list = await readList(
        request,
        { noun: 'evaluation', sorts: FROM_NEWEST },
        async (place) => (await query(EVALUATIONS_QUERY, { release, ...place })).evaluations,
      );
      return (
        <Listed list={list} empty="That release has no evaluation.">
          <EvaluationTable evaluations={list.nodes} />
        </Listed>
      );
    });
    const body = (
      <>
        <p class="faint">
          An evaluation is one run of a tool. <a href="/comparison">Compare two</a> to see what a change did.
        </p>
        <Filters request={request}>{await releaseChoice(request)}</Filters>
        {listed}
      </>
    );
    return { title: 'Evaluations', body };
  },
};

export const evaluationPage: Page = {
  path: '/evaluation',
  section: 'Evaluations',
  async show(request) {
    const id = required(request, 'id');
    const answer = found((await request.query(EVALUATION_QUERY, { id })).evaluation, 'evaluation', id);
    const corrections = (await request.query(CORRECTIONS_QUERY, { id })).evaluation?.corrections ?? [];
    return {
      title: `Evaluation ${id}`,
      trail: [evaluationsLink],
      body: <EvaluationView evaluation={{ ...answer, corrections }} />,
    };
  },
};
