import { describeCell } from '#lib/domain/answers';
import { countOf } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { found, oneOf, required, type Page } from '../frame/page.js';
import { Section } from '../parts/layout.js';
import { inOrderOf, Listed, readList } from '../parts/lists.js';
import { comparisonOf, tasksOf, type CellId } from './places.js';
import { evaluationsLink, Figure } from './shared.js';
import { TASK, Trials } from './trial-list.js';

const CHANGES = gql(
  `fragment Changes on TaskChanges { tasks(first: $first, after: $after, reverse: $reverse) {
    nodes { name control { ...Task } treatment { ...Task } } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [TASK],
);

const CHANGES_QUERY = gql(
  `query ($treatment: TrialCellInput!, $control: TrialCellInput!, $score: String!, $gained: Boolean!, $first: Int,
    $after: String, $reverse: Boolean) {
    effect(treatment: $treatment, control: $control, score: $score) {
      gained @include(if: $gained) { ...Changes } lost @skip(if: $gained) { ...Changes } } }`,
  [CHANGES],
);

/** The tasks that one effect lost or gained, with their trials on both sides. */
export const changesPage: Page = {
  path: '/changes',
  section: 'Evaluations',
  async show(request) {
    const cellOf = (evaluation: string, suite: string, subject: string): CellId => ({
      evaluation: required(request, evaluation),
      suite: required(request, suite),
      subject: required(request, subject),
    });
    const cells = {
      control: cellOf('control', 'controlSuite', 'controlSubject'),
      treatment: cellOf('treatment', 'suite', 'subject'),
    };
    const { control, treatment } = cells;
    const score = required(request, 'score');
    const way = oneOf(['lost', 'gained'], request.params.way) ?? 'lost';
    const tasks = await readList(request, { noun: 'task', sorts: inOrderOf('name') }, async (place) => {
      const { effect } = await request.query(CHANGES_QUERY, { ...cells, score, gained: way === 'gained', ...place });
      return found(effect[way], 'score', score).tasks;
    });
    const body = (
      <>
        <p>
          From <To place={tasksOf(control, { score })}>{describeCell(control)}</To> in{' '}
          <Named page="evaluation" id={control.evaluation} /> to{' '}
          <To place={tasksOf(treatment, { score })}>{describeCell(treatment)}</To> in{' '}
          <Named page="evaluation" id={treatment.evaluation} />.
        </p>
        <Listed list={tasks} empty="No task did.">
          {tasks.nodes.map((task) => (
            <Section title={task.name}>
              <div class="columns">
                {(['control', 'treatment'] as const).map((side) => (
                  <Section
                    card
                    title={[side === 'control' ? 'Control: ' : 'Treatment: ', <Figure value={task[side].value} />]}
                  >
                    <Trials task={task[side]} score={score} />
                  </Section>
                ))}
              </div>
            </Section>
          ))}
        </Listed>
      </>
    );
    return {
      title: `${score} ${way === 'lost' ? 'fell' : 'rose'} on ${countOf(tasks.total ?? 0, 'task')}`,
      trail: [evaluationsLink, <To place={comparisonOf(control, treatment)}>Comparison</To>],
      body,
    };
  },
};
