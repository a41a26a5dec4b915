import {
  isCounted,
  matrixCampaigns,
  playbookCampaigns,
  releaseStream,
  ReleaseView,
  type CampaignHead,
  type CampaignView,
} from '#lib/campaigns';
import { chunksOf, type LedgerEvent } from '#lib/events';
import type { Database, Ledger } from '#lib/ledger';
import type { CampaignStore, ReleaseListing } from './campaign-store.js';
import { headOf } from './listings.js';
import { PerReleaseState, releaseStates } from './release-states.js';
import { readModelsOf } from './tables.js';

const CAMPAIGNS_AT_ONCE = 20;

/** Gathers what a release's verdicts are derived from. */
export class ReleaseStore {
  private readonly choices = new PerReleaseState<{ matrix: string[]; playbook: string[] }>();

  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
    private readonly campaigns: CampaignStore,
  ) {}

  /** Reads only the campaigns that decide the verdicts, however many the release has. */
  async deciding(release: ReleaseListing): Promise<ReleaseView> {
    // What decided at an earlier time cannot be told from the heads as they are now.
    if (release.asOf) return this.whole(release);
    const [current] = await releaseStates(this.db, release.id);
    const chosen = await this.choices.get(release.id, `${current?.state ?? ''} ${release.profile.digest}`, async () => {
      const heads = await this.heads(release.id);
      return { matrix: matrixCampaigns(heads, release.profile.rules), playbook: playbookCampaigns(heads) };
    });
    const views = await this.campaigns.views(chosen.matrix);
    const playbook = await this.firstWithCountedRuns(chosen.playbook);
    if (playbook) views.set(playbook.id, playbook);
    return new ReleaseView(release.id, release.profile, [...views.values()], new Date().toISOString());
  }

  /** Reads every campaign of the release. */
  async whole({ id, profile, asOf }: ReleaseListing): Promise<ReleaseView> {
    const views: CampaignView[] = [];
    for (const heads of chunksOf(await this.heads(id), CAMPAIGNS_AT_ONCE)) {
      views.push(...(await this.campaigns.views(heads.map((head) => head.id))).values());
    }
    const stood = asOf ? views.map((view) => view.asOf(asOf)).filter(({ releaseId }) => releaseId === id) : views;
    return new ReleaseView(id, profile, stood, asOf ?? new Date().toISOString());
  }

  /** The release's own stream: its profiles, what was published about it, and corrections of those. */
  events(id: string): Promise<LedgerEvent[]> {
    return this.ledger.readStream(releaseStream(id));
  }

  async heads(release: string): Promise<CampaignHead[]> {
    const rows = await readModelsOf(this.db)
      .selectFrom('read_models.campaigns')
      .select('head')
      .where('release', '=', release)
      .orderBy('id')
      .execute();
    return rows.map(headOf);
  }

  private async firstWithCountedRuns(ids: string[]): Promise<CampaignView | undefined> {
    for (const chunk of [ids.slice(0, 1), ...chunksOf(ids.slice(1), CAMPAIGNS_AT_ONCE)]) {
      const views = await this.campaigns.views(chunk);
      const found = chunk.map((id) => views.get(id)).find((view) => view?.runs.some(isCounted));
      if (found) return found;
    }
    return undefined;
  }
}
