import { Args, Float, Int, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { nameSchema, ProbativeError, type LedgerEvent } from '#lib/domain/events';
import {
  caveatsOn,
  outcomeOf,
  PAGE_TASKS,
  passAll,
  passAny,
  passRates,
  valueOf,
  type Attempt,
  type Cell,
  type DeclaredFigure,
  type PassRate,
  type Score,
  type Task,
  type TaskOutcome,
  type TrialCaveat,
} from '#lib/domain/trials';
import { TrialStore } from '#lib/read/queries';
import type { Seek } from '#lib/write/ledger';
import { Load, type Loaders } from '../graphql/loaders.js';
import { itemsBetween, Pager, type Page } from '../graphql/pages.js';
import { EventType } from '../ledger/event.types.js';
import { DeclaredFigureType, PassRateType, ScoreType, TrialCaveatType, TrialCellType } from './cell.types.js';
import { TaskOutcomeEnum } from './enums.js';
import { ScoreValueType, TaskArgs, TaskConnection, TaskType, TrialType } from './task.types.js';

/** An outcome is not stored, so counting reads every trial. */
const MAX_COUNTED_TRIALS = 5000;

const taskOrder = { name: 'tasks', key: nameSchema, keyOf: ({ name }: Task) => name };

@Resolver(() => TrialCellType)
export class TrialCellResolver {
  constructor(
    private readonly store: TrialStore,
    private readonly pager: Pager,
  ) {}

  @ResolveField(() => [TrialCaveatType], { description: 'Its own, and those of its whole evaluation.' })
  async caveats(@Parent() cell: Cell, @Load() load: Loaders): Promise<TrialCaveat[]> {
    return caveatsOn(cell, (await load.evaluation.load(cell.evaluation))?.caveats ?? []);
  }

  @ResolveField(() => [DeclaredFigureType], { description: "The tool's own totals that cover it." })
  async declared(@Parent() cell: Cell, @Load() load: Loaders): Promise<DeclaredFigure[]> {
    return caveatsOn(cell, (await load.evaluation.load(cell.evaluation))?.declared ?? []);
  }

  @ResolveField(() => TaskConnection, {
    description: `Its tasks with their trials, by name. Skipped ones are among them. Over ${MAX_COUNTED_TRIALS} trials, totalCount is null.`,
  })
  taskResults(@Parent() cell: Cell, @Args() args: TaskArgs): Promise<Page<Task>> {
    const { name, score, outcome } = args;
    if (outcome && score == null) throw new ProbativeError('BAD_INPUT', '`outcome` needs a `score`.');
    const isWanted = (task: Task): boolean => !outcome || outcome.includes(outcomeOf(task, score ?? ''));
    const evidence = this.store.evidence();
    async function* read({ after, limit, reverse }: Seek<string>): AsyncGenerator<Task> {
      if (name == null)
        for await (const tasks of evidence.pages(cell, after ?? '', limit, reverse)) yield* tasks.filter(isWanted);
      else if (after === null) yield* [...(await evidence.named(cell, [name])).values()].filter(isWanted);
    }
    return this.pager.list(args, taskOrder, read, async () => {
      if (name == null && cell.scored + cell.errored + cell.skipped > MAX_COUNTED_TRIALS) return null;
      return (await itemsBetween(read({ after: null, reverse: false, limit: PAGE_TASKS }), 0, Infinity)).length;
    });
  }
}

function attempts(k: number): number {
  if (k >= 1) return k;
  throw new ProbativeError('BAD_INPUT', '`k` must be 1 or more.');
}

const K = { type: () => Int, description: 'The number of attempts. Tasks with fewer are left out.' };
const NO_PASS_RATE = 'Null when no task has k attempts, or the score is not from 0 to 1.';

@Resolver(() => ScoreType)
export class ScoreResolver {
  @ResolveField(() => Float, {
    nullable: true,
    description: `pass@k: the chance that any of k attempts scores 1. ${NO_PASS_RATE}`,
  })
  passAny(@Parent() score: Score, @Args('k', K) k: number): number | null {
    return passAny(score, attempts(k));
  }

  @ResolveField(() => Float, {
    nullable: true,
    description: `pass^k: the chance that all of k attempts score 1. ${NO_PASS_RATE}`,
  })
  passAll(@Parent() score: Score, @Args('k', K) k: number): number | null {
    return passAll(score, attempts(k));
  }

  @ResolveField(() => [PassRateType], { description: 'pass@k and pass^k for each k up to 10 that some task reaches.' })
  passRates(@Parent() score: Score): PassRate[] {
    return passRates(score);
  }
}

const SCORE = { description: "The score's name." };

@Resolver(() => TaskType)
export class TaskResolver {
  @ResolveField(() => Float, {
    nullable: true,
    description: 'The mean of its trials that have the score. Null with none.',
  })
  value(@Parent() task: Task, @Args('score', SCORE) score: string): number | null {
    return valueOf(task, score);
  }

  @ResolveField(() => TaskOutcomeEnum, { description: 'Whether its attempts scored 1.' })
  outcome(@Parent() task: Task, @Args('score', SCORE) score: string): TaskOutcome {
    return outcomeOf(task, score);
  }
}

@Resolver(() => TrialType)
export class TrialResolver {
  @ResolveField(() => [ScoreValueType], { description: 'Empty unless it is SCORED.' })
  scores(@Parent() { scores }: Attempt): ScoreValueType[] {
    return Object.entries(scores).map(([name, value]) => ({ name, value }));
  }

  @ResolveField(() => EventType, { description: 'The event that holds it.' })
  event(@Parent() { eventId }: Attempt, @Load() load: Loaders): Promise<LedgerEvent | null> {
    return load.event.load(eventId);
  }
}
