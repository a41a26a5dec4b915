import { Args, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { cellsNamed, comparisonOf, effectAnswer, onlyCell, requireScore, type Comparison } from '#lib/domain/answers';
import { ProbativeError } from '#lib/domain/events';
import {
  changedTasks,
  scoreIn,
  type ChangedTask,
  type Changes,
  type Effect,
  type Placed,
  type Score,
} from '#lib/domain/trials';
import { Config } from '#lib/platform/config';
import { Needs } from '#lib/platform/http';
import { TrialStore } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { itemsBetween, ListArgs, Pager, type Page } from '../graphql/pages.js';
import { ScoreType } from './cell.types.js';
import {
  ChainArgs,
  ChangedTaskConnection,
  ComparisonArgs,
  ComparisonType,
  EffectArgs,
  TaskChangesType,
  TrialEffectType,
  type TrialCellInput,
} from './effect.types.js';

/** Each one reads every task of its cells. */
const MAX_CELLS = 20;

function atMost<Item>(items: Item[], limit: number, name: string): Item[] {
  if (items.length >= 1 && items.length <= limit) return items;
  throw new ProbativeError('BAD_INPUT', `\`${name}\` must name from 1 to ${limit}.`);
}

async function placed(input: TrialCellInput, load: Loaders): Promise<Placed> {
  const evaluation = await load.evaluation.load(input.evaluation);
  if (evaluation) return onlyCell(evaluation, input);
  throw new ProbativeError('NOT_FOUND', `There is no evaluation "${input.evaluation}".`);
}

type DirectedChanges = Changes & { effect: Effect; direction: number };

@Resolver(() => TrialEffectType)
export class EffectsResolver {
  constructor(
    private readonly store: TrialStore,
    private readonly config: Config,
  ) {}

  @Needs('read')
  @Query(() => TrialEffectType, {
    description: "What a change did to one score: a treatment's cell minus a control's.",
  })
  async effect(@Args() { control, ...args }: EffectArgs, @Load() load: Loaders): Promise<Effect | undefined> {
    return (await this.attributionChain({ ...args, controls: [control] }, load))[0];
  }

  @Needs('read')
  @Query(() => [TrialEffectType], {
    description: "One treatment's effect against each of several controls, in their order.",
  })
  async attributionChain(@Args() args: ChainArgs, @Load() load: Loaders): Promise<Effect[]> {
    const treatment = await placed(args.treatment, load);
    const controls = await Promise.all(
      atMost(args.controls, MAX_CELLS, 'controls').map((input) => placed(input, load)),
    );
    requireScore(args.score, [treatment, ...controls]);
    const effects: Effect[] = [];
    for (const control of controls)
      effects.push(await effectAnswer(this.store.evidence(), treatment, control, args.score));
    return effects;
  }

  @Needs('read')
  @Query(() => ComparisonType, {
    description: 'Pairs the cells of two evaluations or releases, and gives their effects.',
  })
  async comparison(@Args() args: ComparisonArgs): Promise<Comparison> {
    const side = async (name: 'treatment' | 'control'): Promise<Placed[]> =>
      cellsNamed(
        await this.store.side(atMost(args[name], this.config.pageRows, name)),
        args.suite,
        args[`${name}Subject`],
      );
    return comparisonOf(this.store.evidence(), await side('treatment'), await side('control'), args.score);
  }

  @ResolveField(() => ScoreType, { nullable: true, description: "The score over all of the treatment's tasks." })
  treatmentScore(@Parent() { treatment, score }: Effect): Score | undefined {
    return scoreIn(treatment, score);
  }

  @ResolveField(() => ScoreType, { nullable: true, description: "The score over all of the control's tasks." })
  controlScore(@Parent() { control, score }: Effect): Score | undefined {
    return scoreIn(control, score);
  }

  @ResolveField(() => TaskChangesType, { description: 'The tasks whose value rose.' })
  gained(@Parent() effect: Effect): DirectedChanges {
    return { ...effect.gained, effect, direction: 1 };
  }

  @ResolveField(() => TaskChangesType, { description: 'The tasks whose value fell.' })
  lost(@Parent() effect: Effect): DirectedChanges {
    return { ...effect.lost, effect, direction: -1 };
  }
}

@Resolver(() => TaskChangesType)
export class TaskChangesResolver {
  constructor(
    private readonly store: TrialStore,
    private readonly pager: Pager,
  ) {}

  @ResolveField(() => ChangedTaskConnection, { description: 'Each of them, with its trials on both sides.' })
  tasks(@Parent() { effect, direction, count }: DirectedChanges, @Args() args: ListArgs): Promise<Page<ChangedTask>> {
    return this.pager.places(args, 'changed tasks', count, (from, to) =>
      itemsBetween(changedTasks(this.store.evidence(), effect, direction), from, to),
    );
  }
}
