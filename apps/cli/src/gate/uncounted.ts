import { compareNaturally, compareText } from '#lib/events';
import type { ApiClient } from '../api-client.js';

interface Cell {
  framework: string | null;
  transport: string | null;
}

interface Listed extends Cell {
  id: string;
  release: { id: string } | null;
  finished: boolean;
  completedAt: string | null;
  newestEvidenceAt: string | null;
}

export interface Uncounted {
  campaign: string;
  /** Why it does not count, and what would make it. */
  message: string;
}

/** Each one looked at has its evidence loaded. */
const MOST_EXAMINED = 10;

const PAGE = `nodes { id release { id } framework transport finished completedAt newestEvidenceAt }
  pageInfo { hasNextPage endCursor }`;
const OF_RELEASE = `query ($id: ID!, $after: String) { page: campaigns(release: $id, after: $after) { ${PAGE} } }`;
const UNFINISHED = `query ($after: String) { page: campaigns(finished: false, after: $after) { ${PAGE} } }`;
const DETAIL = 'query ($id: ID!) { campaign(id: $id) { withdrawal { reason } reports { status } } }';

const nameOf = ({ framework, transport }: Cell): string => `${framework ?? 'unknown'}/${transport ?? 'unknown'}`;
const timeOf = ({ completedAt, newestEvidenceAt }: Listed): string => completedAt ?? newestEvidenceAt ?? '';

function obstacleOf(campaign: Listed, matrix: Cell[]): string | null {
  if (!campaign.finished) {
    const owner = campaign.release ? '' : ' It names no release, so it may belong to another.';
    return `It has no a2a-summary.json, so it is still running or its harness stopped.${owner}`;
  }
  if (!matrix.map(nameOf).includes(nameOf(campaign))) {
    return `Its agent_group/tls_mode is ${nameOf(campaign)}, and the matrix has ${matrix.map(nameOf).join(', ')}.`;
  }
  return campaign.completedAt === null
    ? 'Its completed_at is not a time such as 2026-05-04T02:00:00Z, so it ranks as the oldest.'
    : null;
}

/**
 * Campaigns with reports that the verdict passes over although they are newer than `since`, the time of the one that it
 * rests on. The job's own campaign may be among them, while an earlier one opens the gate.
 */
export async function uncountedCampaigns(
  api: ApiClient,
  release: string,
  matrix: (Cell & { campaign: { id: string } | null })[],
  since: string | null,
): Promise<Uncounted[]> {
  const own = await api.all<Listed>(OF_RELEASE, { id: release });
  // Only the summary need name the release, so a harness that stopped early may have left none.
  const ownerless = (await api.all<Listed>(UNFINISHED)).filter((campaign) => campaign.release === null);
  const counted = matrix.map(({ campaign }) => campaign?.id);
  const suspects = [...own, ...ownerless]
    .filter((campaign) => !counted.includes(campaign.id) && timeOf(campaign) >= (since ?? ''))
    .sort((a, b) => compareText(timeOf(b), timeOf(a)) || compareNaturally(b.id, a.id))
    .flatMap((campaign): Uncounted[] => {
      const message = obstacleOf(campaign, matrix);
      return message === null ? [] : [{ campaign: campaign.id, message }];
    });

  const uncounted: Uncounted[] = [];
  for (const suspect of suspects.slice(0, MOST_EXAMINED)) {
    const { campaign } = await api.ask<{ campaign: { withdrawal: object | null; reports: object[] } }>(DETAIL, {
      id: suspect.campaign,
    });
    if (!campaign.withdrawal && campaign.reports.length > 0) uncounted.push(suspect);
  }
  return uncounted;
}
