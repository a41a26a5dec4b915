import { without } from 'es-toolkit';
import {
  appliedProfile,
  CampaignEvidence,
  campaignOf,
  CampaignView,
  decidingCampaigns,
  isSettledByRank,
  isSuspect,
  PROFILE,
  ReleaseView,
  type AppliedProfile,
  type Campaign,
} from '#lib/domain/campaigns';
import { correctionOf, type LedgerEvent } from '#lib/domain/events';

/**
 * A release's campaigns as they stream past. Only those are kept that could decide or doubt its verdicts under any profile
 * it has had, with or without any correction, so memory does not grow with the release.
 */
export class ReleaseEvidence {
  readonly profile: AppliedProfile;
  /** The first that was registered. */
  readonly original: AppliedProfile;
  /** The profile that would apply without each profile change and each correction of the release's stream. */
  readonly without: Map<LedgerEvent, AppliedProfile>;
  readonly corrected: CampaignEvidence[] = [];
  private readonly strays: CampaignEvidence[] = [];
  private readonly deciding: Map<AppliedProfile, CampaignView[]>;

  constructor(
    readonly id: string,
    readonly events: LedgerEvent[],
    private readonly asOf: string,
  ) {
    this.profile = appliedProfile(id, events);
    const profiles = events.filter(({ type, conflictsWith }) => type === PROFILE && conflictsWith === null);
    const changes = profiles.slice(1);
    this.without = new Map([
      // A profile is judged against what came before it. Leaving out only that one would let two changes hide each other.
      ...changes.map((event) => [event, appliedProfile(id, events.slice(0, events.indexOf(event)))] as const),
      ...events.filter(correctionOf).map((event) => [event, appliedProfile(id, without(events, event))] as const),
    ]);
    this.original = this.without.size === 0 ? this.profile : appliedProfile(id, profiles.slice(0, 1));
    this.deciding = new Map([this.profile, this.original, ...this.without.values()].map((profile) => [profile, []]));
  }

  /** A correction of the release's stream can bring back an earlier profile, so it changes the rules as a new one does. */
  get ruleEvents(): string[] {
    return this.events.filter((event) => event.id === this.profile.eventId || correctionOf(event)).map(({ id }) => id);
  }

  add(view: CampaignView): void {
    if (view.evidence.recorded.some(({ kind }) => kind === 'correction')) {
      this.corrected.push(view.evidence);
      return;
    }
    for (const [profile, kept] of this.deciding) {
      const views = [...kept, profile === view.profile ? view : new CampaignView(view.evidence, profile)];
      const ids = decidingCampaigns(this.id, profile.rules, views.map(campaignOf));
      const mayMatter = ({ id, evidence }: CampaignView): boolean =>
        ids.includes(id) || !isSettledByRank(evidence.head, profile.rules);
      this.deciding.set(profile, views.filter(mayMatter));
    }
  }

  addStray(evidence: CampaignEvidence): void {
    const profiles = [...this.deciding.keys()];
    if (profiles.some((profile) => isSuspect(campaignOf(new CampaignView(evidence, profile)))))
      this.strays.push(evidence);
  }

  /** `corrected` stands in for the campaigns that have corrections. */
  view(profile = this.profile, corrected = this.corrected): ReleaseView {
    const under = (evidence: CampaignEvidence): Campaign => campaignOf(new CampaignView(evidence, profile));
    const own = corrected.map(under).filter(({ releaseId }) => releaseId === this.id);
    const others = (this.deciding.get(profile) ?? []).map(campaignOf);
    return new ReleaseView(this.id, profile, [...others, ...own], this.asOf, this.strays.map(under));
  }

  /** For one of its own campaigns in `view()`. */
  viewOf({ id }: Campaign): CampaignView {
    const kept = (this.deciding.get(this.profile) ?? []).map(({ evidence }) => evidence);
    const evidence = [...kept, ...this.corrected].find((each) => each.id === id);
    if (evidence) return new CampaignView(evidence, this.profile);
    throw new RangeError(`${id} decides nothing of ${this.id}.`);
  }
}
