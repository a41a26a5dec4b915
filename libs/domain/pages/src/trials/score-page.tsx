import { uniq } from 'es-toolkit';
import { whole } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { oneOf, required, type Page } from '../frame/page.js';
import { Filters } from '../parts/filters.js';
import { Choice } from '../parts/forms.js';
import { Table } from '../parts/table.js';
import { comparisonOf, tasksOf } from './places.js';
import { ScorePlot } from './score-plot.js';
import { BoundsNote, CaveatCount, evaluationsLink, meanColumn } from './shared.js';

const HISTORY_QUERY = gql(`query ($suite: String!, $subject: String, $score: String!, $last: Int) {
  scoreHistory(suite: $suite, subject: $subject, score: $score, last: $last) {
    release evaluation { rankedAt } cell { evaluation suite subject scores { name } caveats { code } }
    score { tasks missing mean interval { low high } bounds { low high } } } }`);

const LENGTHS = ['25', '200'] as const;

export const scorePage: Page = {
  path: '/score',
  section: 'Evaluations',
  async show(request) {
    const [suite, name, { subject }] = [required(request, 'suite'), required(request, 'score'), request.params];
    const last = oneOf(LENGTHS, request.params.last) ?? LENGTHS[0];
    const { scoreHistory: history } = await request.query(HISTORY_QUERY, {
      suite,
      subject,
      score: name,
      last: Number(last),
    });
    const rows = history.map((point, i) => {
      const earlier = history
        .slice(0, i)
        .filter(({ score, cell }) => score && cell.evaluation !== point.cell.evaluation);
      // A subject may be renamed with each release.
      return {
        ...point,
        before: earlier.findLast(({ cell }) => cell.subject === point.cell.subject) ?? earlier.at(-1),
      };
    });
    const points = history.flatMap(({ release, cell, score }) =>
      score ? { release, subject: cell.subject, score } : [],
    );
    const body = (
      <>
        <Filters request={request} kept={{ suite }} button="Show">
          <Choice
            label="Score"
            name="score"
            value={name}
            options={uniq(history.flatMap(({ cell }) => cell.scores.map((score) => score.name)))}
          />
          <Choice
            label="Subject"
            name="subject"
            value={subject}
            options={uniq(history.map(({ cell }) => cell.subject))}
            blank="Any"
          />
          <Choice label="The latest" name="last" value={last} options={LENGTHS} />
        </Filters>
        {points.length > 0 && (
          <p class="faint">
            Each release's latest evaluation, up to the last {last}. A line is a 95% interval, and a ring is a mean with
            missing trials. Two intervals may overlap although the change is real: a comparison pairs the tasks, and can
            tell.
          </p>
        )}
        <div class="beside">
          <ScorePlot name={name} points={points} />
          <div>
            <Table<(typeof rows)[number]>
              label={`${name} in each release, newest first`}
              rows={rows.toReversed()}
              empty={[
                'No release has trials of this suite and subject. Import them with ',
                <code>--release NAME</code>,
                '.',
              ]}
              columns={[
                {
                  name: 'Release',
                  cell: ({ release, cell, evaluation }) => [
                    <Named page="release" id={release} />,
                    <span class="range faint">
                      {cell.subject}, <span class="nowrap">{evaluation.rankedAt.slice(0, 10)}</span>
                    </span>,
                    <CaveatCount caveats={cell.caveats} />,
                  ],
                },
                meanColumn,
                {
                  name: 'Tasks',
                  kind: 'number',
                  cell: ({ cell, score }) => <To place={tasksOf(cell, { score: name })}>{whole(score?.tasks ?? 0)}</To>,
                },
                {
                  name: 'Compare',
                  cell: ({ cell, score, before }) =>
                    score && before && <To place={comparisonOf(before.cell, cell)}>with {before.release}</To>,
                },
              ]}
            />
          </div>
        </div>
        <BoundsNote scores={history.map(({ score }) => score)} />
      </>
    );
    return { title: `${name} in ${suite}, over releases`, trail: [evaluationsLink], body };
  },
};
