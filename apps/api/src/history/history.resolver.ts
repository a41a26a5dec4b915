import { Args, ID, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import {
  compareCampaigns,
  finishedInOrder,
  matchesName,
  rankOf,
  type Campaign,
  type HistorySummary,
} from '#lib/domain/campaigns';
import { compareNaturally, ProbativeError } from '#lib/domain/events';
import { CampaignStore, ReleaseStore, type FoundCampaign, type ReleaseListing } from '#lib/read/queries';
import { CampaignConnection, CampaignType } from '../campaigns/campaign.types.js';
import { matches } from '../graphql/filters.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { Pager, type Page } from '../graphql/pages.js';
import { ReleaseType } from '../releases/release.types.js';
import {
  CellHistoryArgs,
  ScenarioChangeType,
  ScenarioHistoryArgs,
  ScenarioHistoryConnection,
} from './history.types.js';
import type { FoundHistory } from './scenario-history.resolver.js';

const keySchema = z.string();
const completionKey = ({ head, id }: Campaign): string => `${rankOf(head)}\0${id}`;
const historyKey = ({ framework, transport, scenario }: HistorySummary): string =>
  `${framework ?? ''}\0${transport ?? ''}\0${scenario}`;

function inCell<Item extends Pick<Campaign, 'framework' | 'transport'>>(items: Item[], args: CellHistoryArgs): Item[] {
  return items.filter(
    ({ framework, transport }) => matchesName(args.framework, framework) && matchesName(args.transport, transport),
  );
}

@Resolver(() => ReleaseType)
export class ReleaseHistoryResolver {
  constructor(
    private readonly store: ReleaseStore,
    private readonly pager: Pager,
  ) {}

  @ResolveField(() => CampaignConnection, {
    description: 'Its finished campaigns that count, oldest first. Filter it for the history of a cell.',
  })
  async history(
    @Parent() release: ReleaseListing,
    @Args() args: CellHistoryArgs,
    @Load() load: Loaders,
  ): Promise<Page<Campaign>> {
    const campaigns = finishedInOrder(inCell(await load.releaseCampaigns.load(release), args));
    return this.pager.page(args, { name: 'history', key: keySchema, keyOf: completionKey }, (after) =>
      campaigns.filter((campaign) => after === null || compareNaturally(completionKey(campaign), after) > 0),
    );
  }

  @ResolveField(() => ScenarioHistoryConnection, { description: 'Each scenario across the campaigns of each cell.' })
  async scenarioHistories(
    @Parent() release: ReleaseListing,
    @Args() args: ScenarioHistoryArgs,
  ): Promise<Page<FoundHistory>> {
    const histories = inCell(await this.store.histories(release), args)
      .filter(({ scenario, flaky }) => matches(args.scenario, scenario) && matches(args.flaky, flaky))
      .map((history) => ({ ...history, release }))
      .sort((a, b) => compareNaturally(historyKey(a), historyKey(b)));
    return this.pager.page(
      args,
      { name: 'scenario histories', key: keySchema, keyOf: (history: FoundHistory) => historyKey(history) },
      (after) => histories.filter((history) => after === null || compareNaturally(historyKey(history), after) > 0),
    );
  }
}

@Resolver(() => CampaignType)
export class ComparisonResolver {
  constructor(private readonly store: CampaignStore) {}

  @ResolveField(() => [ScenarioChangeType], { description: 'How each scenario differs from another campaign.' })
  async comparedWith(
    @Parent() campaign: FoundCampaign,
    @Args('base', { type: () => ID, description: 'The campaign to compare with, usually an earlier one.' })
    baseId: string,
    @Load() load: Loaders,
  ): Promise<ScenarioChangeType[]> {
    const base = await load.campaign.load(baseId);
    if (!base) throw new ProbativeError('NOT_FOUND', `There is no campaign "${baseId}".`);
    const others = await this.store.resultsBeside(base);
    return compareCampaigns(await load.outcome.load(base), await load.outcome.load(campaign), others);
  }
}
