import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { finishedInOrder, reportFor, samePlace, type HistorySummary } from '#lib/domain/campaigns';
import type { FoundCampaign, ReleaseListing } from '#lib/read/queries';
import { CampaignType } from '../campaigns/campaign.types.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ScenarioHistoryType, ScenarioResultType } from './history.types.js';

export type FoundHistory = HistorySummary & { release: ReleaseListing };

/** As it stood, if the release is read at an earlier time. */
async function campaignOf(release: ReleaseListing, id: string | null, load: Loaders): Promise<FoundCampaign | null> {
  if (id === null) return null;
  if (!release.asOf) return load.campaign.load(id);
  return (await load.releaseCampaigns.load(release)).find((campaign) => campaign.id === id) ?? null;
}

@Resolver(() => ScenarioHistoryType)
export class ScenarioHistoryResolver {
  @ResolveField(() => [ScenarioResultType], {
    description: 'Oldest first, without campaigns that have no report for it.',
  })
  async results(@Parent() history: FoundHistory, @Load() load: Loaders): Promise<ScenarioResultType[]> {
    const campaigns = (await load.releaseCampaigns.load(history.release)).filter((each) => samePlace(each, history));
    return finishedInOrder(campaigns).flatMap((campaign) => {
      const report = reportFor(campaign.reports, history.scenario);
      return report ? [{ campaign, report }] : [];
    });
  }

  @ResolveField(() => CampaignType, { nullable: true, description: 'Where it first failed or was unreadable.' })
  firstFailedIn(@Parent() history: FoundHistory, @Load() load: Loaders): Promise<FoundCampaign | null> {
    return campaignOf(history.release, history.firstFailedIn, load);
  }

  @ResolveField(() => CampaignType, { nullable: true, description: 'Where it last failed or was unreadable.' })
  lastFailedIn(@Parent() history: FoundHistory, @Load() load: Loaders): Promise<FoundCampaign | null> {
    return campaignOf(history.release, history.lastFailedIn, load);
  }

  @ResolveField(() => CampaignType, {
    nullable: true,
    description: 'Where its present run of failures began. Null if it has recovered.',
  })
  failingSince(@Parent() history: FoundHistory, @Load() load: Loaders): Promise<FoundCampaign | null> {
    return campaignOf(history.release, history.failingSince, load);
  }
}
