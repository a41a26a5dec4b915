import { Args, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import type { Run, RunAddress, Turn } from '#lib/domain/campaigns';
import { nameSchema } from '#lib/domain/events';
import { Needs } from '#lib/platform/http';
import { isAfter, RunStore, turnsAfter, type FoundCampaign, type TurnKey } from '#lib/read/queries';
import { CampaignType } from '../campaigns/campaign.types.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { PageArgs, Pager, type Ordering, type Page } from '../graphql/pages.js';
import { presentTurn, TurnConnection, type TurnType } from '../turns/turn.types.js';
import { AllRunsArgs, AllTurnsArgs, RunArgs, TurnArgs } from './run.args.js';
import { RunConnection } from './run.types.js';

const runKeySchema = z.object({ campaignId: nameSchema, scenario: nameSchema, arm: nameSchema, index: z.int32() });

const runOrder: Ordering<Run, RunAddress> = {
  name: 'runs',
  key: runKeySchema,
  keyOf: ({ campaignId, scenario, arm, index }) => ({ campaignId, scenario, arm, index }),
};

const turnOrder: Ordering<Turn, TurnKey> = {
  name: 'turns',
  key: runKeySchema.extend({ number: z.number(), id: nameSchema }),
  keyOf: ({ campaignId, number, record }) => ({
    campaignId,
    scenario: record.scenario_id,
    arm: record.control_arm,
    index: record.run_index,
    number,
    id: record.turn_id,
  }),
};

const presented = ({ nodes, pageInfo }: Page<Turn>): Page<TurnType> => ({ nodes: nodes.map(presentTurn), pageInfo });

/** Pages of runs and turns, of one campaign or of all. */
@Resolver(() => CampaignType)
export class RunListsResolver {
  constructor(
    private readonly store: RunStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => RunConnection, {
    name: 'runs',
    description: 'Playbook runs, ordered by campaign, scenario, arm and index.',
  })
  allRuns(@Args() args: AllRunsArgs): Promise<Page<Run>> {
    return this.runs(null, args);
  }

  @Needs('read')
  @Query(() => TurnConnection, {
    name: 'turns',
    description: 'Playbook turns, ordered by run and then by number. Dry runs are left out.',
  })
  allTurns(@Args() args: AllTurnsArgs): Promise<Page<TurnType>> {
    return this.turns(null, args);
  }

  @ResolveField(() => RunConnection, { description: 'Its playbook runs, ordered by scenario, arm and index.' })
  runs(@Parent() within: FoundCampaign | null, @Args() args: RunArgs): Promise<Page<Run>> {
    return this.pager.list(
      args,
      runOrder,
      (seek) => this.store.page(args, within, seek),
      () => this.store.count(args, within),
    );
  }

  @ResolveField(() => TurnConnection, { description: 'Its playbook turns, ordered by run and then by number.' })
  async turns(@Parent() within: FoundCampaign | null, @Args() args: TurnArgs): Promise<Page<TurnType>> {
    return presented(
      await this.pager.page(args, turnOrder, (after, wanted) => turnsAfter(this.store, args, within, after, wanted)),
    );
  }

  @ResolveField(() => TurnConnection, { description: 'The turns of its dry run, by number. No metric counts them.' })
  async dryRunTurns(
    @Parent() campaign: FoundCampaign,
    @Args() args: PageArgs,
    @Load() load: Loaders,
  ): Promise<Page<TurnType>> {
    const eventIds = (await load.details.load(campaign)).dryRunTurnIds;
    const [turns = []] = await this.store.turnsIn([{ campaignId: campaign.id, eventIds }]);
    const order = { ...turnOrder, name: 'dry-run turns' };
    return presented(
      await this.pager.page(args, order, (after) => turns.filter((turn) => !after || isAfter(turn, after))),
    );
  }
}
