import { uniq } from 'es-toolkit';
import { effectAnswer, releaseTrials } from '#lib/domain/answers';
import { releaseOfStream } from '#lib/domain/campaigns';
import { compareText, CORRECTION, type LedgerEvent } from '#lib/domain/events';
import {
  checkRelease,
  comparedReleases,
  evaluationOfStream,
  evaluationStream,
  evidenceOfFolds,
  foldEvaluation,
  historyOf,
  titleOfCheck,
  type CheckResult,
  type Effect,
  type FoldedEvaluation,
  type Placed,
} from '#lib/domain/trials';
import type { Adjustment } from '../adjustment.js';
import { ReleaseEvidence } from '../campaigns/release-evidence.js';
import type { BundleContext, BundledEvent, Grounds, KindResults } from '../kind.js';
import { jsonFile, releaseFolder, type Output } from '../output.js';
import { checkAdjustments, type Streams } from './adjustments.js';
import { evaluationFiles } from './evaluation-files.js';
import { TrialsDraft, type TrialsReport } from './report-draft.js';

interface TrialsOverview {
  evaluations: number;
  checks: { release: string; title: string; value: string; doubts: { code: string; message: string }[] }[];
  adjustments: Adjustment[];
}

export class TrialResults implements KindResults<TrialsOverview, TrialsReport> {
  readonly overview: TrialsOverview = { evaluations: 0, checks: [], adjustments: [] };
  private readonly releases = new Map<string, ReleaseEvidence>();
  /** Checks and findings compare tasks across evaluations, so those that were ever a release's stay in memory. */
  private readonly folds = new Map<string, FoldedEvaluation>();
  private readonly corrected: Streams = new Map();
  private readonly filedUnder = new Map<string, string[]>();
  private readonly judged: Grounds[] = [];
  private readonly draft = new TrialsDraft();

  constructor(private readonly context: BundleContext) {}

  addStream(name: string, bundled: BundledEvent[]): Output[] {
    const [release, id] = [releaseOfStream(name), evaluationOfStream(name)];
    if (release !== null)
      this.release(
        release,
        bundled.flatMap(({ event }) => event ?? []),
      );
    if (id === null) return [];

    const events = bundled.map(({ event, leaf }) => event ?? { id: leaf.id, receivedAt: leaf.receivedAt });
    const folded = foldEvaluation(id, events);
    const { evaluation } = folded;
    const outputs = evaluationFiles(evaluation);
    this.overview.evaluations++;
    this.draft.addEvaluation(evaluation);
    // A withheld rejection may have named any release, and must not cease to put it in doubt.
    const isUnplaced = evaluation.releases.length === 0 && bundled.some(({ event }) => !event);
    if (isUnplaced) folded.evaluation = { ...evaluation, releases: [...this.releases.keys()] };
    const filed = uniq([...folded.evaluation.releases, ...folded.filedUnder]);
    if (filed.length === 0) return outputs;
    for (const other of filed) this.release(other);
    this.folds.set(id, folded);
    this.filedUnder.set(id, filed);
    if (bundled.some(({ leaf }) => leaf.type === CORRECTION)) this.corrected.set(id, events);
    return outputs;
  }

  checksOf(release: string): Promise<CheckResult[]> {
    return checkRelease(evidenceOfFolds(this.folds), release, this.releases.get(release)?.profile.rules.checks ?? []);
  }

  async finish(): Promise<Output[]> {
    const outputs: Output[] = [];
    const evidence = evidenceOfFolds(this.folds);
    for (const release of [...this.releases.values()].sort((a, b) => compareText(a.id, b.id))) {
      const { id, profile } = release;
      if (!this.context.holdsAllOf(id)) continue;
      const { checks, problems: findings } = await releaseTrials(evidence, id, profile.rules.checks ?? []);
      const evaluations = (await evidence.ofRelease(id)).map((evaluation) => evaluation.id);
      this.overview.adjustments.push(...(await this.adjustments(release)));
      if (checks.length + evaluations.length === 0) continue;
      this.draft.addRelease(id, await evidence.ofRelease(id));
      if (checks.length > 0)
        this.judged.push({
          subject: `checks of release ${id}`,
          ruleEvents: release.ruleEvents,
          streams: evaluations.map(evaluationStream),
        });
      const effects: Effect[] = [];
      for (const check of checks) effects.push(...(await this.effects(check)));
      outputs.push(
        jsonFile(`${releaseFolder(id)}/checks.json`, {
          id,
          profileDigest: profile.digest,
          evaluations,
          checks,
          effects,
          findings,
        }),
      );
      for (const check of checks) {
        const doubts = check.doubts.map(({ code, message }) => ({ code, message }));
        this.overview.checks.push({ release: id, title: titleOfCheck(check), value: check.value, doubts });
      }
    }
    return outputs;
  }

  grounds(): Grounds[] {
    return this.judged;
  }

  report(): TrialsReport {
    return this.draft.finish();
  }

  private release(id: string, events: LedgerEvent[] = []): void {
    if (!this.releases.has(id)) this.releases.set(id, new ReleaseEvidence(id, events, this.context.asOf));
  }

  /** The effect behind a check that compares two cells. */
  private async effects({
    suite,
    subject,
    score,
    evaluationId,
    controlEvaluationId,
    controlSubject,
  }: CheckResult): Promise<Effect[]> {
    const placed = (id: string | null, by: string | null): Placed | undefined =>
      historyOf([this.folds.get(id ?? '')?.evaluation ?? []].flat(), suite, by ?? '')[0];
    const [treatment, control] = [placed(evaluationId, subject), placed(controlEvaluationId, controlSubject)];
    return treatment && control ? [await effectAnswer(evidenceOfFolds(this.folds), treatment, control, score)] : [];
  }

  private async adjustments(release: ReleaseEvidence): Promise<Adjustment[]> {
    const checks = [release.profile, release.original, ...release.without.values()].flatMap(
      ({ rules }) => rules.checks ?? [],
    );
    if (checks.length === 0) return [];
    const releases = [release.id, ...comparedReleases(checks)];
    const own = [...this.corrected].filter(([id]) =>
      this.filedUnder.get(id)?.some((other) => releases.includes(other)),
    );
    return checkAdjustments(release, this.folds, new Map(own));
  }
}
