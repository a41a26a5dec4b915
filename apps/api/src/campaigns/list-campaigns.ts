import { z } from 'zod';
import { nameSchema } from '#lib/domain/events';
import type { CampaignStore, FoundCampaign, RankedCampaign } from '#lib/read/queries';
import { idOrder, type Ordering, type Page, type Pager } from '../graphql/pages.js';
import type { CampaignsArgs } from './campaign.types.js';

const newestOrder: Ordering<RankedCampaign, [string, string]> = {
  name: 'newest campaigns',
  key: z.tuple([nameSchema.or(z.literal('')), nameSchema]),
  keyOf: ({ rankedAt, id }) => [rankedAt, id],
};

export function listCampaigns(pager: Pager, store: CampaignStore, args: CampaignsArgs): Promise<Page<FoundCampaign>> {
  const count = (): Promise<number> => store.count(args);
  return args.order === 'NEWEST'
    ? pager.list(args, newestOrder, (seek) => store.newest(args, seek), count)
    : pager.list<RankedCampaign, string>(args, idOrder('campaigns'), (seek) => store.page(args, seek), count);
}
