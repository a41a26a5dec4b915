import { chunksOf } from '#lib/domain/events';
import {
  allNodes,
  FINDING_QUERY,
  FINDINGS_QUERY,
  FUNNEL_QUERY,
  RELEASE_ID_QUERY,
  TRIAGE_MUTATION,
  type FindingData,
  type FindingDetail,
  type FindingFilter,
  type FunnelData,
  type VariablesOf,
} from '#lib/domain/graphql';
import type { ApiClient } from './api-client.js';
import { ApiError } from './api-error.js';
import { unknownId } from './unknown-id.js';

const TRIAGED_AT_ONCE = 100;
const OCCURRENCES_LISTED = 20;

/** A mistyped release must not look like one with no findings. */
async function checkRelease(api: ApiClient, { release: id }: FindingFilter): Promise<void> {
  if (id == null) return;
  const { release } = await api.query(RELEASE_ID_QUERY, { id });
  if (!release) throw await unknownId(api, 'release', id);
}

export async function readFindings(api: ApiClient, filter: FindingFilter = {}): Promise<FindingData[]> {
  await checkRelease(api, filter);
  return allNodes(api.query, FINDINGS_QUERY, filter);
}

export async function readFinding(api: ApiClient, fingerprint: string): Promise<FindingDetail> {
  const { finding } = await api.query(FINDING_QUERY, { fingerprint, first: OCCURRENCES_LISTED });
  if (finding) return finding;
  throw new ApiError('NOT_FOUND', `There is no finding "${fingerprint}". \`probative findings\` lists them.`);
}

export async function readFunnel(api: ApiClient, filter: FindingFilter = {}): Promise<FunnelData> {
  await checkRelease(api, filter);
  return (await api.query(FUNNEL_QUERY, filter)).findingFunnel;
}

export async function triageFindings(
  api: ApiClient,
  triage: VariablesOf<typeof TRIAGE_MUTATION>,
): Promise<FindingData[]> {
  const done: FindingData[] = [];
  for (const fingerprints of chunksOf(triage.fingerprints, TRIAGED_AT_ONCE))
    done.push(...(await api.query(TRIAGE_MUTATION, { ...triage, fingerprints })).triageFindings);
  return done;
}
