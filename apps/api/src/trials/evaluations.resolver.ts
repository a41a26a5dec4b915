import { Args, ID, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { nameSchema } from '#lib/domain/events';
import { cellIn, scoreIn, type Cell, type CheckResult, type Evaluation, type Score } from '#lib/domain/trials';
import { Needs } from '#lib/platform/http';
import { TrialStore, type EvaluationKey, type ReleaseListing, type ReleaseScore } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ListArgs, Pager, type Ordering, type Page } from '../graphql/pages.js';
import { ReleaseType } from '../releases/release.types.js';
import { ScoreType, TrialCellType } from './cell.types.js';
import { CheckType } from './check.types.js';
import {
  EvaluationConnection,
  EvaluationsArgs,
  EvaluationType,
  ReleaseScoreType,
  ScoreHistoryArgs,
} from './evaluation.types.js';

const newestFirst: Ordering<Evaluation, EvaluationKey> = {
  name: 'evaluations',
  key: z.tuple([nameSchema, nameSchema, nameSchema]),
  keyOf: ({ rankedAt, receivedAt, id }) => [rankedAt, receivedAt, id],
};

type ScoredRelease = ReleaseScore & { score: Score | null };

@Resolver(() => ReleaseScoreType)
export class EvaluationsResolver {
  constructor(
    private readonly store: TrialStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => EvaluationType, { nullable: true, description: 'One evaluation, or null if no event names it.' })
  evaluation(
    @Args('id', { type: () => ID, description: "The evaluation's id." }) id: string,
    @Load() load: Loaders,
  ): Promise<Evaluation | null> {
    return load.evaluation.load(id);
  }

  @Needs('read')
  @Query(() => EvaluationConnection, { description: 'Evaluations, newest first.' })
  evaluations(@Args() args: EvaluationsArgs): Promise<Page<Evaluation>> {
    return this.pager.list(
      args,
      newestFirst,
      (seek) => this.store.page(args, seek),
      () => this.store.count(args),
    );
  }

  @Needs('read')
  @Query(() => [ReleaseScoreType], {
    description: 'A score in each release, oldest first. Of a long history, the last 200.',
  })
  async scoreHistory(@Args() { suite, subject, score, last }: ScoreHistoryArgs): Promise<ScoredRelease[]> {
    return (await this.store.history(suite, subject, last)).map((point) => ({
      ...point,
      score: scoreIn(point.cell, score) ?? null,
    }));
  }

  @ResolveField(() => ScoreType, {
    nullable: true,
    description: 'The score that was asked for. Null if no trial has it.',
  })
  score(@Parent() { score }: ScoredRelease): Score | null {
    return score;
  }
}

@Resolver(() => EvaluationType)
export class EvaluationResolver {
  @ResolveField(() => TrialCellType, {
    nullable: true,
    description: 'One of its cells, or null if it has no such cell.',
  })
  cell(
    @Parent() evaluation: Evaluation,
    @Args('suite', { description: 'The suite.' }) suite: string,
    @Args('subject', { description: 'The model, agent or variant.' }) subject: string,
  ): Cell | undefined {
    return cellIn(evaluation, suite, subject);
  }
}

@Resolver(() => ReleaseType)
export class ReleaseTrialsResolver {
  constructor(
    private readonly store: TrialStore,
    private readonly pager: Pager,
  ) {}

  @ResolveField(() => EvaluationConnection, { description: 'The evaluations that were imported for it, newest first.' })
  evaluations(@Parent() { id, asOf }: ReleaseListing, @Args() args: ListArgs): Promise<Page<Evaluation>> {
    const filter = { release: id, asOf };
    return this.pager.list(
      args,
      newestFirst,
      (seek) => this.store.page(filter, seek),
      () => this.store.count(filter),
    );
  }

  @ResolveField(() => [TrialCellType], {
    description: 'Each suite and subject, from its latest evaluation that counts.',
  })
  async trialCells(@Parent() { id, asOf }: ReleaseListing): Promise<Cell[]> {
    return (await this.store.latestCells(id, asOf)).map(({ cell }) => cell);
  }

  @ResolveField(() => [CheckType], {
    description: "Its profile's checks, in order. One that names no subject is here once for each.",
  })
  checks(@Parent() release: ReleaseListing): Promise<CheckResult[]> {
    return this.store.checks(release);
  }
}
