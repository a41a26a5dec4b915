import { gql, type ResultOf } from './gql.js';
import { CHECK } from './trials.js';

// The console, the command and an export's report all show these, so none can leave out what another shows.

const REASON = gql('fragment Reason on Reason { code message eventIds }');
export const CAVEAT = gql('fragment Caveat on Caveat { code message layer campaignId eventIds }');
export const RATE = gql('fragment Rate on Rate { mean min max n }');
const PROFILE = gql('fragment Profile on Profile { digest isDefault rules }');
const GATE = gql('fragment Gate on Gate { open explanation nextSteps blockers { code message remedy eventIds } }');
const REPORTS = gql('fragment Reports on Campaign { id completedAt reports { scenario status reasons eventIds } }');

const PUBLICATION = gql(`fragment Publication on Publication {
  kind eventId file publishedAt fieldsChecked disagreements { field published derived kind why } }`);

const CONSISTENCY_ROW = gql(`fragment ConsistencyRow on ConsistencyRow {
  substrateScenario substrateStatus playbookScenario exercisingRuns recallHits consistent explanation eventIds }`);

const SUBSTRATE_VERDICT = gql(
  `fragment SubstrateVerdict on SubstrateVerdict {
    value profileDigest missingScenarios sweep { passed target } campaign { ...Reports }
    reasons { ...Reason } caveats { ...Caveat } doubts { code campaignId message remedy eventIds } }`,
  [REPORTS, REASON, CAVEAT],
);

const NHI_VERDICT = gql(
  'fragment NhiVerdict on NhiVerdict { value reasons { ...Reason } scenarios { scenario value reason { ...Reason } } }',
  [REASON],
);

const CHAIN = gql(`fragment Chain on AttributionChain {
  scenario metric links { kind control reason effect { delta min max } } }`);

const CELL = gql(
  `fragment Cell on PlaybookCell {
    scenario arm n excluded groundingRate { ...Rate } hallucinationRate { ...Rate } recallHitRate { ...Rate }
    terminations { reason count } safety { verdict reason count } }`,
  [RATE],
);

const FIGURES = gql('fragment Figures on Campaign { attribution { ...Chain } cells { ...Cell } }', [CHAIN, CELL]);

export const CAMPAIGN_BRIEF = gql(
  `fragment CampaignBrief on Campaign {
    id release { id } framework transport finished completedAt eventCount declaredPass overallPass
    withdrawal { reason replacement at } caveats { ...Caveat } published { ...Publication } }`,
  [CAVEAT, PUBLICATION],
);

export const CAMPAIGN_QUERY = gql(
  `query ($id: ID!, $asOf: String) { campaign(id: $id, asOf: $asOf) {
    ...CampaignBrief profile { ...Profile } ...Figures
    reports { scenario status reasons eventIds }
    nhiVerdict { ...NhiVerdict }
    consistency { ...ConsistencyRow }
    audit { logs { name lines head intact breaks { line kind message eventId } } coverage { writes shown share } } } }`,
  [CAMPAIGN_BRIEF, PROFILE, FIGURES, NHI_VERDICT, CONSISTENCY_ROW],
);

export const FIGURES_WITH_EXCLUDED_QUERY = gql(
  `query ($id: ID!) { campaign(id: $id) {
    attribution(includeExcluded: true) { ...Chain } cells(includeExcluded: true) { ...Cell } } }`,
  [CHAIN, CELL],
);

export const RELEASE_QUERY = gql(
  `query ($id: ID!, $asOf: String) { release(id: $id, asOf: $asOf) {
    id profile { ...Profile } gate { ...Gate } checks { ...Check }
    matrix { framework transport role state result campaign { ...Reports } runningCampaign { id } }
    substrateVerdict { ...SubstrateVerdict }
    nhiVerdict { ...NhiVerdict caveats { ...Caveat } campaign { id ...Figures } }
    consistency { value rows { ...ConsistencyRow } }
    withdrawnCampaigns { id withdrawal { reason replacement at } }
    published { ...Publication } } }`,
  [PROFILE, GATE, CHECK, REPORTS, SUBSTRATE_VERDICT, NHI_VERDICT, CAVEAT, FIGURES, CONSISTENCY_ROW, PUBLICATION],
);

export const GATE_QUERY = gql(
  `query ($id: ID!, $allow: [SubstrateValue!], $allowDoubts: [DoubtCode!], $campaign: ID) { release(id: $id) {
    id gate(allow: $allow, allowDoubts: $allowDoubts, campaign: $campaign) { ...Gate } checks { ...Check }
    matrix { framework transport result campaign { ...Reports } }
    substrateVerdict { ...SubstrateVerdict } } }`,
  [GATE, CHECK, REPORTS, SUBSTRATE_VERDICT],
);

export const CAMPAIGN_IDS_QUERY = gql(`query ($release: ID, $after: String) {
  page: campaigns(release: $release, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`);

export const RELEASE_ID_QUERY = gql('query ($id: ID!) { release(id: $id) { id } }');

export type CaveatData = ResultOf<typeof CAVEAT>;
export type ProfileData = ResultOf<typeof PROFILE>;
export type PublicationData = ResultOf<typeof PUBLICATION>;
export type NhiData = ResultOf<typeof NHI_VERDICT>;
export type Chain = ResultOf<typeof CHAIN>;
export type Figures = ResultOf<typeof FIGURES>;
export type CampaignReports = ResultOf<typeof REPORTS>;
export type CampaignBrief = ResultOf<typeof CAMPAIGN_BRIEF>;
export type CampaignData = NonNullable<ResultOf<typeof CAMPAIGN_QUERY>['campaign']> & { asOf: string };
export type ReleaseData = NonNullable<ResultOf<typeof RELEASE_QUERY>['release']> & {
  asOf: string;
  campaigns: CampaignBrief[];
};

/** `report --json` prints it as it is. `lag` is null when Kafka cannot be reached. */
export type ReportData = { lag: number | null } & ({ release: ReleaseData } | { campaign: CampaignData });

/** `gate --json` prints it as it is. */
export interface GateDecision
  extends ResultOf<typeof GATE>, Omit<NonNullable<ResultOf<typeof GATE_QUERY>['release']>, 'id' | 'gate'> {
  release: string;
  /** Events that were durable and not yet recorded when the verdict was read. */
  lag: number;
  /** The campaigns that may be newer than those that decide. */
  uncounted: { campaign: string; message: string }[];
}
