import { sql, type SelectQueryBuilder } from 'kysely';
import { isName } from '#lib/domain/events';
import {
  asFiledUnder,
  cellKey,
  PAGE_TASKS,
  type CellRef,
  type Evaluation,
  type Placed,
  type Task,
  type TrialEvidence,
} from '#lib/domain/trials';
import { textArray } from '#lib/write/ledger';
import { decodeAttempts } from './encoding.js';
import { cellId, type Tables, type TrialTables } from './tables.js';

const taskOfRow = ({ name, trials }: { name: string; trials: string }): Task => ({
  name,
  trials: decodeAttempts(trials),
});

const AFTER_EVERY_NAME = '\u{10ffff}\u{10ffff}';

export type EvaluationQuery = SelectQueryBuilder<TrialTables, 'evaluations', { answer: string }>;

/** Evaluations and tasks, read from their rows. */
export class StoredEvidence implements TrialEvidence {
  private readonly releases = new Map<string, Promise<Evaluation[]>>();

  /** With `asOf`, evaluations of a later time are not there. */
  constructor(
    private readonly tables: Tables,
    private readonly asOf?: string,
  ) {}

  async evaluations(narrow: (query: EvaluationQuery) => EvaluationQuery): Promise<Evaluation[]> {
    const all = this.tables.selectFrom('evaluations').select('answer');
    const rows = await narrow(this.asOf ? all.where('ranked_at', '<=', this.asOf) : all).execute();
    return rows.map(({ answer }) => JSON.parse(answer) as Evaluation);
  }

  ofRelease(release: string): Promise<Evaluation[]> {
    const found =
      this.releases.get(release) ??
      this.evaluations((query) => query.where(sql<boolean>`releases @> array[${release}]::text[]`)).then((all) =>
        all.map((each) => asFiledUnder(each, release)),
      );
    this.releases.set(release, found);
    return found;
  }

  async before(
    { evaluation: { rankedAt, receivedAt, id }, cell }: Placed,
    release: string,
  ): Promise<Evaluation | undefined> {
    const [found] = await this.evaluations((query) =>
      query
        .where(
          sql<boolean>`cells @> array[${cellKey(cell)}]::text[] and not withdrawn and releases <> '{}' and ${release} <> all(releases)`,
        )
        .where(sql<boolean>`(ranked_at, received_at, id) < (${rankedAt}, ${receivedAt}, ${id})`)
        .orderBy(sql`ranked_at desc, received_at desc, id desc`)
        .limit(1),
    );
    return found;
  }

  async *pages(cell: CellRef, after = '', size = PAGE_TASKS, reverse = false): AsyncGenerator<Task[]> {
    const [beyond, order] = reverse ? (['<', 'desc'] as const) : (['>', 'asc'] as const);
    for (
      let from: string | undefined = after || (reverse ? AFTER_EVERY_NAME : '');
      from !== undefined;
      size = PAGE_TASKS
    ) {
      // Limiting first keeps this a walk along the index, however stale the planner's statistics are.
      const next = this.tables
        .selectFrom('trial_tasks')
        .select(['cell', 'name', 'trials'])
        .where(sql<boolean>`(cell, name) ${sql.raw(beyond)} (${cellId(cell)}::uuid, ${from})`)
        .orderBy('cell', order)
        .orderBy('name', order)
        .limit(size);
      const rows: { name: string; trials: string }[] = await this.tables
        .selectFrom(next.as('next'))
        .select(['name', 'trials'])
        .where('cell', '=', cellId(cell))
        .orderBy('name', order)
        .execute();
      yield rows.map(taskOfRow).filter(({ trials }) => trials.length > 0);
      from = rows.length === size ? rows.at(-1)?.name : undefined;
    }
  }

  async named(cell: CellRef, names: string[]): Promise<Map<string, Task>> {
    const rows = await this.tables
      .selectFrom(sql<{ name: string }>`unnest(${textArray(names.filter(isName))})`.as<'wanted'>(sql`wanted (name)`))
      .crossJoinLateral((outer) =>
        outer
          .selectFrom('trial_tasks')
          .select('trials')
          .where('cell', '=', cellId(cell))
          .whereRef('trial_tasks.name', '=', 'wanted.name')
          .limit(1)
          .as('task'),
      )
      .select(['wanted.name', 'task.trials'])
      .execute();
    return new Map(rows.map(taskOfRow).flatMap((task) => (task.trials.length > 0 ? [[task.name, task]] : [])));
  }
}
