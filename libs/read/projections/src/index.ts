import type { KindName } from '#lib/domain/kinds';
import { campaignsProjection } from './campaigns/index.js';
import { cosignaturesProjection } from './cosignatures.js';
import { issueLinksProjection } from './issue-links.js';
import type { Projection } from './projection.js';
import { sendersProjection } from './senders/index.js';
import { sessionsProjection } from './sessions/index.js';
import { trialsProjection } from './trials/index.js';

const OF_KINDS: Record<KindName, Projection> = {
  campaigns: campaignsProjection,
  sessions: sessionsProjection,
  trials: trialsProjection,
  senders: sendersProjection,
};

export const projections: Projection[] = [...Object.values(OF_KINDS), issueLinksProjection, cosignaturesProjection];

export { CosignaturesAsOf, latestCosigned } from './cosignatures.js';
export * from './senders/read.js';
export { readIssueLinks } from './issue-links.js';
export type { Projection } from './projection.js';
export { isolateFailures } from './projector/failures.js';
export { Follower, type Following } from './projector/follower.js';
export { Projector, type Rebuilt } from './projector/projector.js';
export { readRegistry } from './sessions/registry.js';
export { tagsOfFilter, type TagFilter } from './sessions/tags.js';
export * from './campaigns/index.js';
export { StoredEvidence, trialTables } from './trials/index.js';
