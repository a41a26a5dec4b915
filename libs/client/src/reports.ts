import { compareNaturally, compareText } from '#lib/domain/events';
import {
  allNodes,
  CAMPAIGN_BRIEF,
  CAMPAIGN_IDS_QUERY,
  CAMPAIGN_QUERY,
  gql,
  LAG_QUERY,
  RELEASE_QUERY,
  type CampaignBrief,
  type ReportData,
} from '#lib/domain/graphql';
import type { ApiClient } from './api-client.js';
import { ApiError } from './api-error.js';
import { unknownId } from './unknown-id.js';

export interface ReportRequest {
  id: string;
  /** Absent when the id may be either. */
  kind?: 'release' | 'campaign';
  asOf?: string;
  onProgress?: (message: string) => void;
}

const KINDS = gql('query ($id: ID!) { release(id: $id) { id } campaign(id: $id) { id } }');

const BRIEF = gql('query ($id: ID!, $asOf: String) { campaign(id: $id, asOf: $asOf) { ...CampaignBrief } }', [
  CAMPAIGN_BRIEF,
]);

async function kindOf(api: ApiClient, { id, kind }: ReportRequest): Promise<'release' | 'campaign'> {
  const found = await api.query(KINDS, { id });
  const [only, other] = (['release', 'campaign'] as const).filter((name) => found[name] && (kind ?? name) === name);
  if (!only) throw await unknownId(api, kind ?? 'release or campaign', id);
  if (other) throw new ApiError('BAD_INPUT', `"${id}" is a release and a campaign. Use --release or --campaign.`);
  return only;
}

/** Newest first. One request each, so that no release is too large to report on. */
async function briefsOf(api: ApiClient, { id, asOf, onProgress }: ReportRequest): Promise<CampaignBrief[]> {
  const briefs: CampaignBrief[] = [];
  for (const listed of await allNodes(api.query, CAMPAIGN_IDS_QUERY, { release: id })) {
    onProgress?.(`Reading ${listed.id}`);
    const { campaign } = await api.query(BRIEF, { id: listed.id, asOf });
    if (campaign) briefs.push(campaign);
  }
  return briefs.sort((a, b) => compareText(b.completedAt ?? '', a.completedAt ?? '') || compareNaturally(b.id, a.id));
}

/** All that `probative report` shows of a release or a campaign. */
export async function readReport(api: ApiClient, request: ReportRequest): Promise<ReportData> {
  const { id, asOf } = request;
  const kind = await kindOf(api, request);
  const { data } = await api.graphql(LAG_QUERY);
  const [lag, time] = [data?.ledger.lag?.events ?? null, asOf ?? new Date().toISOString()];
  if (kind === 'release') {
    const { release } = await api.query(RELEASE_QUERY, { id, asOf });
    if (release) return { lag, release: { asOf: time, ...release, campaigns: await briefsOf(api, request) } };
  } else {
    const { campaign } = await api.query(CAMPAIGN_QUERY, { id, asOf });
    if (campaign) return { lag, campaign: { asOf: time, ...campaign } };
  }
  throw new ApiError('NOT_FOUND', `${id} had no evidence yet at ${time}.`);
}
