import {
  CampaignEvidence,
  campaignOfStream,
  campaignStream,
  CampaignView,
  factOf,
  gateOf,
  namesRelease,
  possibleReleases,
  releaseOfStream,
  type Doubt,
  type Fact,
} from '#lib/domain/campaigns';
import { addTo, compareText, type LedgerEvent } from '#lib/domain/events';
import type { Adjustment } from '../adjustment.js';
import type { BundleContext, BundledEvent, Grounds, KindResults } from '../kind.js';
import { jsonFile, releaseFolder, type Output } from '../output.js';
import { campaignAdjustments, releaseAdjustments, releasesOf } from './adjustments.js';
import { campaignFiles } from './campaign-files.js';
import { ReleaseEvidence } from './release-evidence.js';
import { releaseFiles } from './release-files.js';
import { ReportDraft, type CampaignsReport } from './report-draft.js';

interface CampaignsOverview {
  campaigns: number;
  releases: { id: string; substrate: string; nhi: string; doubts: Pick<Doubt, 'code' | 'message'>[] }[];
  adjustments: Adjustment[];
  /** What has no figures, because they would rest on withheld content. */
  notComputed: { campaigns: string[]; releases: string[] };
}

/** A withheld event could have said anything. */
const bundledFact = ({ event, leaf }: BundledEvent): Fact =>
  event
    ? factOf(event)
    : {
        kind: 'undecodable',
        record: null,
        eventId: leaf.id,
        identity: leaf.id,
        occurredAt: null,
        receivedAt: leaf.receivedAt,
        details: {},
      };

export class CampaignResults implements KindResults<CampaignsOverview, CampaignsReport> {
  readonly overview: CampaignsOverview = {
    campaigns: 0,
    releases: [],
    adjustments: [],
    notComputed: { campaigns: [], releases: [] },
  };

  private readonly releases = new Map<string, ReleaseEvidence>();
  private readonly known: string[] = [];
  private readonly incomplete = new Set<string>();
  /** The streams of the campaigns that have figures. */
  private readonly judged = new Map<ReleaseEvidence, string[]>();
  private readonly draft: ReportDraft;

  constructor(private readonly context: BundleContext) {
    this.draft = new ReportDraft(context.asOf);
  }

  addStream(name: string, bundled: BundledEvent[]): Output[] {
    const events = bundled.flatMap(({ event }) => event ?? []);
    const [release, campaign] = [releaseOfStream(name), campaignOfStream(name)];
    if (release !== null) this.release(release, events);
    if (release !== null && events.some(namesRelease)) this.known.push(release);
    return campaign === null ? [] : this.addCampaign(campaign, bundled, events);
  }

  async finish(): Promise<Output[]> {
    const outputs: Output[] = [];
    const whole = [...this.releases.values()]
      .filter(({ id }) => this.context.holdsAllOf(id))
      .sort((a, b) => compareText(a.id, b.id));
    for (const release of whole) {
      if (this.incomplete.has(release.id)) {
        this.overview.notComputed.releases.push(release.id);
        continue;
      }
      const view = release.view();
      const checks = await this.context.checksOf(release.id);
      this.draft.addRelease(release, checks);
      outputs.push(...releaseFiles(view, this.context.rulesRevision));
      if (checks.length > 0) outputs.push(jsonFile(`${releaseFolder(release.id)}/gate.json`, gateOf(view, { checks })));
      const { value: substrate, doubts } = view.substrateVerdict;
      this.overview.releases.push({
        id: view.id,
        substrate,
        nhi: view.nhiVerdict.value,
        doubts: doubts.map(({ code, message }) => ({ code, message })),
      });
      this.overview.adjustments.push(...releaseAdjustments(release));
    }
    return outputs;
  }

  grounds(): Grounds[] {
    return [...this.judged].map(([{ id, ruleEvents }, streams]) => {
      return { subject: id === '' ? 'campaigns with no release' : `campaigns of release ${id}`, ruleEvents, streams };
    });
  }

  report(): Promise<CampaignsReport> {
    return this.draft.finish();
  }

  private release(id: string, events: LedgerEvent[] = []): ReleaseEvidence {
    const release = this.releases.get(id) ?? new ReleaseEvidence(id, events, this.context.asOf);
    this.releases.set(id, release);
    return release;
  }

  private addCampaign(id: string, bundled: BundledEvent[], events: LedgerEvent[]): Output[] {
    const evidence = new CampaignEvidence(id, bundled.map(bundledFact));
    for (const other of possibleReleases(evidence.head, this.known))
      if (this.context.holdsAllOf(other)) this.release(other).addStray(evidence);
    const release = this.release(evidence.head.release?.value ?? '');
    const affected = releasesOf(evidence)
      .filter((other) => this.context.holdsAllOf(other))
      .map((other) => this.release(other));
    // A rejection can exclude a run or fail a campaign, so figures without it could be wrong.
    if (events.length < bundled.length) {
      for (const other of affected) this.incomplete.add(other.id);
      this.overview.notComputed.campaigns.push(id);
      return [];
    }
    const view = new CampaignView(evidence, release.profile);
    this.overview.campaigns++;
    addTo(this.judged, release, campaignStream(id));
    for (const other of affected) other.add(view);
    if (!this.context.holdsAllOf(release.id)) this.overview.adjustments.push(...campaignAdjustments(evidence, release));
    this.draft.addCampaign(view, events, this.context.holdsAllOf(release.id) ? release : null);
    return campaignFiles(view);
  }
}
