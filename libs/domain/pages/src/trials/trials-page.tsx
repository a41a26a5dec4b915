import type { VNode } from 'preact';
import { describeCell } from '#lib/domain/answers';
import { gql, TRIAL_CAVEAT, TRIAL_CELL } from '#lib/domain/graphql';
import { TASK_OUTCOMES, type TaskOutcome } from '#lib/domain/trials';
import { Named } from '../frame/links.js';
import { found, oneOf, required, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice, Field } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { inOrderOf, Listed, readList } from '../parts/lists.js';
import { words } from '../parts/values.js';
import { CellTable } from './cell-table.js';
import { NOT_PASSED } from './places.js';
import { evaluationsLink, Figure, TrialCaveats } from './shared.js';
import { TASK, Trials, type TaskData } from './trial-list.js';

const CELL_QUERY = gql(
  `query ($evaluation: ID!, $suite: String!, $subject: String!) { evaluation(id: $evaluation) {
    cell(suite: $suite, subject: $subject) { ...TrialCell caveats { ...TrialCaveat } } } }`,
  [TRIAL_CELL, TRIAL_CAVEAT],
);

const TASKS_QUERY = gql(
  `query ($evaluation: ID!, $suite: String!, $subject: String!, $score: String!, $outcome: [TaskOutcome!], $task: String,
    $first: Int, $after: String, $reverse: Boolean) {
    evaluation(id: $evaluation) { cell(suite: $suite, subject: $subject) {
      taskResults(name: $task, score: $score, outcome: $outcome, first: $first, after: $after, reverse: $reverse) {
        nodes { ...Task } totalCount pageInfo { hasNextPage startCursor endCursor } } } } }`,
  [TASK],
);

const FILTERS = [NOT_PASSED, ...(Object.keys(TASK_OUTCOMES) as TaskOutcome[])] as const;

const outcomesOf = (filter: (typeof FILTERS)[number]): TaskOutcome[] =>
  filter === NOT_PASSED ? ['FAILED', 'FLAKY', 'UNSCORED'] : [filter];

/** A list and not a table, so that a reason has the whole width of a narrow screen. */
function Tasks({ tasks, score, isRate }: { tasks: TaskData[]; score: string; isRate: boolean }): VNode {
  return (
    <ul class="timeline" aria-label="Tasks">
      {tasks.map((task) => {
        const { name, value, outcome, trials } = task;
        const cluster = trials[0]?.cluster;
        return (
          <li class={isRate && outcome === 'FAILED' ? 'bad' : undefined}>
            <p>
              <strong>{name}</strong> {(isRate || value === null) && <Badge value={outcome} />}{' '}
              <span class="faint">
                {value !== null && trials.length > 1 && ['mean ', <Figure value={value} />, cluster && ', ']}
                {cluster && `cluster ${cluster}`}
              </span>
            </p>
            <Trials task={task} score={score} />
          </li>
        );
      })}
    </ul>
  );
}

export const trialsPage: Page = {
  path: '/trials',
  section: 'Evaluations',
  async show(request) {
    const { query, params } = request;
    const place = {
      evaluation: required(request, 'evaluation'),
      suite: required(request, 'suite'),
      subject: required(request, 'subject'),
    };
    const { cell: given } = found((await query(CELL_QUERY, place)).evaluation, 'evaluation', place.evaluation);
    const cell = found(given, 'cell', describeCell(place));
    const names = cell.scores.map(({ name }) => name);
    const score = params.score ?? (cell.scores.find(({ bounds }) => bounds) ?? cell.scores[0])?.name ?? '';
    const isRate = cell.scores.some(({ name, bounds }) => name === score && bounds);
    const listed = await unlessRefused(async () => {
      const filter = oneOf(FILTERS, params.outcome);
      const variables = { ...place, score, outcome: filter && outcomesOf(filter), task: params.task?.trim() };
      const tasks = await readList(
        request,
        { noun: 'task', sorts: inOrderOf('name'), anchor: 'tasks' },
        async (page) => {
          const answer = await query(TASKS_QUERY, { ...variables, ...page });
          return found(answer.evaluation?.cell, 'cell', describeCell(place)).taskResults;
        },
      );
      return (
        <Listed list={tasks} empty="No task matches this filter.">
          <Tasks tasks={tasks.nodes} score={score} isRate={isRate} />
        </Listed>
      );
    });
    const body = (
      <>
        <CellTable cells={[cell]} />
        <TrialCaveats caveats={cell.caveats} />
        <Section title="Tasks">
          <Filters request={request} kept={place} anchor="tasks">
            {names.length > 0 && <Choice label="Score" name="score" value={score} options={names} />}
            <Choice
              label="Outcome"
              name="outcome"
              value={params.outcome}
              options={FILTERS}
              blank="Any"
              nameOf={words}
            />
            <Field label="Task, by its whole name" name="task" value={params.task} />
          </Filters>
          <p class="faint">A task has passed if every attempt scored 1, and is flaky if some did.</p>
          {listed}
        </Section>
      </>
    );
    return {
      title: `Trials of ${describeCell(cell)}`,
      trail: [evaluationsLink, <Named page="evaluation" id={cell.evaluation} />],
      body,
    };
  },
};
