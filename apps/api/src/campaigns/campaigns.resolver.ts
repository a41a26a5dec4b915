import { Args, ArgsType, Field, ID, Int, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { Place } from '#lib/domain/campaigns';
import { Needs } from '#lib/platform/http';
import { CampaignStore, type FoundCampaign, type ReleaseListing } from '#lib/read/queries';
import { timeOf } from '../graphql/as-of.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { FIRST, Pager, type Page } from '../graphql/pages.js';
import { ReleaseType } from '../releases/release.types.js';
import { CampaignCellType, CampaignConnection, CampaignsArgs, CampaignType } from './campaign.types.js';
import { listCampaigns } from './list-campaigns.js';

@ArgsType()
class CampaignArgs {
  @Field(() => ID, { description: "The campaign's id." }) id!: string;
  @Field(() => String, {
    nullable: true,
    description: 'Derive its figures from the evidence that it had at this RFC 3339 time. Null if it had none.',
  })
  asOf?: string | null;
}

@Resolver(() => CampaignType)
export class CampaignsResolver {
  constructor(
    private readonly store: CampaignStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => CampaignConnection, { description: 'Campaigns, by id or newest first.' })
  campaigns(@Args() args: CampaignsArgs): Promise<Page<FoundCampaign>> {
    return listCampaigns(this.pager, this.store, args);
  }

  @Needs('read')
  @Query(() => CampaignType, { nullable: true, description: 'One campaign, or null if no event names it.' })
  async campaign(@Args() args: CampaignArgs, @Load() load: Loaders): Promise<FoundCampaign | null> {
    const asOf = timeOf(args.asOf);
    const campaign = await load.campaign.load(args.id);
    return campaign && asOf !== undefined ? this.store.asOf(campaign, asOf) : campaign;
  }

  @Needs('read')
  @Query(() => [CampaignCellType], { description: 'Each framework and transport that has a campaign, in lower case.' })
  campaignCells(): Promise<Place[]> {
    return this.store.places();
  }

  @ResolveField(() => [CampaignType], {
    description:
      'The finished campaigns of its cell that came before it and count, in any release. The latest is first.',
  })
  earlier(
    @Parent() campaign: FoundCampaign,
    @Args('first', { type: () => Int, ...FIRST }) first?: number | null,
  ): Promise<FoundCampaign[]> {
    return this.store.earlier(campaign, this.pager.size({ first }));
  }

  @ResolveField(() => ReleaseType, {
    nullable: true,
    description: 'The release under test. Null when no file names one.',
  })
  release(@Parent() { releaseId, profile }: FoundCampaign): ReleaseListing | null {
    return releaseId === null ? null : { id: releaseId, profile };
  }
}
