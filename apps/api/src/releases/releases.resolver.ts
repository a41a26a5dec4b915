import { Args, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { compact } from 'es-toolkit';
import { z } from 'zod';
import { Needs } from '#lib/platform/http';
import { registeredProfiles, type AppliedProfile, type Publication } from '#lib/domain/campaigns';
import { compareNaturally, compareText, foldName, releaseOfRef, type LedgerEvent } from '#lib/domain/events';
import {
  CampaignStore,
  ReleaseStore,
  type FoundCampaign,
  type ReleaseDate,
  type ReleaseListing,
} from '#lib/read/queries';
import { seekIn } from '#lib/write/ledger';
import { listCampaigns } from '../campaigns/list-campaigns.js';
import { CampaignConnection, ReleaseCampaignsArgs } from '../campaigns/campaign.types.js';
import { PublicationType } from '../caveats/publication.types.js';
import { timeOf } from '../graphql/as-of.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { idOrder, Pager, withNodes, type Ordering, type Page } from '../graphql/pages.js';
import { EventType } from '../ledger/event.types.js';
import { ProfileType, ReleaseArgs, ReleaseConnection, ReleasesArgs, ReleaseType } from './release.types.js';

const newestOrder: Ordering<ReleaseDate, [string, string]> = {
  name: 'newest releases',
  key: z.tuple([z.string(), z.string()]),
  keyOf: ({ at, id }) => [at ?? '', id],
};

const byRecency = (release: ReleaseDate, [at, id]: [string, string]): number =>
  compareText(at, release.at ?? '') || compareNaturally(id, release.id);

/** As the database orders ids. */
const byId = ({ id }: ReleaseDate, key: string): number => Buffer.compare(Buffer.from(id), Buffer.from(key));

@Resolver(() => ReleaseType)
export class ReleasesResolver {
  constructor(
    private readonly store: ReleaseStore,
    private readonly campaignStore: CampaignStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => ReleaseConnection, { description: 'Releases, by id or newest first.' })
  async releases(@Args() args: ReleasesArgs, @Load() load: Loaders): Promise<Page<ReleaseListing>> {
    const all = [...(await load.releaseDates()).values()].filter(
      ({ id, at, isBuiltIn }) =>
        !(args.imported && isBuiltIn && at === null) && foldName(id).includes(foldName(args.search ?? '')),
    );
    const count = (): number => all.length;
    const page = await (args.order === 'NEWEST'
      ? this.pager.list(
          args,
          newestOrder,
          (seek) =>
            seekIn(
              all.sort((a, b) => byRecency(a, newestOrder.keyOf(b))),
              byRecency,
              seek,
            ),
          count,
        )
      : this.pager.list<ReleaseDate, string>(args, idOrder('releases'), (seek) => seekIn(all, byId, seek), count));
    return withNodes(page, compact(await Promise.all(page.nodes.map(({ id }) => load.release.load(id)))));
  }

  @ResolveField(() => String, { nullable: true, description: 'The time of its newest campaign or evaluation, in UTC.' })
  async newestEvidenceAt(@Parent() { id }: ReleaseListing, @Load() load: Loaders): Promise<string | null> {
    return (await load.releaseDates()).get(id)?.at ?? null;
  }

  @Needs('read')
  @Query(() => ReleaseType, { nullable: true, description: 'One release, or null if nothing names it.' })
  async release(@Args() args: ReleaseArgs, @Load() load: Loaders): Promise<ReleaseListing | null> {
    const asOf = timeOf(args.asOf);
    const release = await load.release.load(releaseOfRef(args.id));
    return release && { ...release, asOf };
  }

  @ResolveField(() => [ProfileType], {
    description: 'Its registered profiles that are not retracted, the one that applies first.',
  })
  async profiles(@Parent() { id }: ReleaseListing, @Load() load: Loaders): Promise<AppliedProfile[]> {
    return registeredProfiles(await load.releaseEvents.load(id));
  }

  @ResolveField(() => [PublicationType], {
    description: 'Its published summaries, newest first. Its campaigns have their own.',
  })
  published(@Parent() release: ReleaseListing): Promise<Publication[]> {
    return this.store.published(release);
  }

  @ResolveField(() => CampaignConnection, { description: "This release's campaigns, by id or newest first." })
  campaigns(@Parent() { id }: ReleaseListing, @Args() args: ReleaseCampaignsArgs): Promise<Page<FoundCampaign>> {
    return listCampaigns(this.pager, this.campaignStore, Object.assign(args, { release: id }));
  }
}

@Resolver(() => ProfileType)
export class ProfilesResolver {
  @ResolveField({ description: 'True when the release has no profile, and the default stands in.' })
  isDefault(@Parent() { eventId }: AppliedProfile): boolean {
    return eventId === null;
  }

  @ResolveField(() => EventType, { nullable: true, description: 'The event that registered it. Null for the default.' })
  event(@Parent() { eventId }: AppliedProfile, @Load() load: Loaders): Promise<LedgerEvent | null> | null {
    return eventId === null ? null : load.event.load(eventId);
  }
}
