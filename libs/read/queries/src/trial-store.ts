import { clamp } from 'es-toolkit';
import { sql, type RawBuilder } from 'kysely';
import { failureCaveats, latestCells } from '#lib/domain/answers';
import type { AppliedProfile } from '#lib/domain/campaigns';
import { canonicalJson, isName, listOf, ProbativeError, releaseOfRef } from '#lib/domain/events';
import {
  cellKey,
  checkRelease,
  countingEvaluations,
  evaluationStream,
  generalCaveat,
  type CheckResult,
  type Evaluation,
  type Placed,
} from '#lib/domain/trials';
import { StoredEvidence, trialTables } from '#lib/read/projections';
import { countRows, keyset, type Database, type Ledger, type Seek } from '#lib/write/ledger';
import { allEqual, canMatch, isAnyOf } from './filters.js';

/** Where an evaluation stands in the order of time. */
export type EvaluationKey = [rankedAt: string, receivedAt: string, id: string];

export interface ReleaseScore extends Placed {
  release: string;
}

export interface EvaluationFilter {
  release?: string | null;
  asOf?: string;
}

const MAX_HISTORY = 200;

function matching({ release, asOf }: EvaluationFilter): RawBuilder<unknown> {
  const filed = release == null ? sql`true` : sql`releases @> ${[releaseOfRef(release)]}::text[]`;
  return sql`read_models.evaluations
    where ${canMatch(release) ? filed : sql`false`} and ${asOf ? sql`ranked_at <= ${asOf}` : sql`true`}`;
}

/** Reads evaluations, their tasks, and releases' checks. */
export class TrialStore {
  private readonly tables: ReturnType<typeof trialTables>;

  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {
    this.tables = trialTables(db);
  }

  /** It remembers the releases that it has read, so take a new one for each question. */
  evidence(asOf?: string): StoredEvidence {
    return new StoredEvidence(this.tables, asOf);
  }

  async byId(ids: readonly string[]): Promise<Evaluation[]> {
    return this.withFailures(await this.evidence().evaluations((query) => query.where(isAnyOf('id', ids))));
  }

  /** Newest first. */
  async page(filter: EvaluationFilter, seek: Seek<EvaluationKey>): Promise<Evaluation[]> {
    const page = keyset(['ranked_at', 'received_at', 'id'], 'desc', seek);
    const { rows } = await sql<{ answer: string }>`select answer from ${matching(filter)} and ${page}`.execute(this.db);
    return this.withFailures(rows.map(({ answer }) => JSON.parse(answer) as Evaluation));
  }

  count(filter: EvaluationFilter): Promise<number> {
    return countRows(this.db, matching(filter));
  }

  /** Each of a release's cells, from its latest evaluation that counts. */
  async latestCells(release: string, asOf?: string): Promise<Placed[]> {
    return latestCells(await this.withFailures(await countingEvaluations(this.evidence(asOf), release)));
  }

  async checks({ id, profile, asOf }: { id: string; profile: AppliedProfile; asOf?: string }): Promise<CheckResult[]> {
    const { checks = [] } = profile.rules;
    if (checks.length === 0) return [];
    const row = await this.tables
      .selectFrom('trial_releases')
      .select(['checks', 'results', 'stale'])
      .where('id', '=', id)
      .executeTakeFirst();
    const results =
      row && canonicalJson(JSON.parse(row.checks)) === canonicalJson(checks)
        ? (JSON.parse(row.results) as CheckResult[])
        : [];
    // A row can be ahead of the profile that was read, or still have the results of the one before.
    const isCurrent = !asOf && !row?.stale && results.length >= checks.length;
    return isCurrent ? results : checkRelease(this.evidence(asOf), id, checks);
  }

  /** The cell of each release's latest evaluation that has one, oldest first. Of a long history, only its end. */
  async history(suite: string, subject?: string | null, last?: number | null): Promise<ReleaseScore[]> {
    const rows = await this.tables
      .selectFrom((outer) =>
        outer
          .selectFrom('trial_cells as c')
          .innerJoin('evaluations as e', 'e.id', 'c.evaluation')
          .crossJoinLateral(sql<{ release: string }>`unnest(e.releases)`.as<'r'>(sql`r (release)`))
          .distinctOn(['r.release', 'c.subject'])
          .select(['r.release', 'c.subject', 'e.id', 'e.ranked_at', 'e.received_at'])
          .where(allEqual({ 'c.suite': suite, 'c.subject': subject }))
          .where(sql<boolean>`c.figures is not null and not e.withdrawn`)
          .orderBy(sql`r.release, c.subject, e.ranked_at desc, e.received_at desc, e.id desc`)
          .as('latest'),
      )
      .selectAll()
      .orderBy(sql`ranked_at desc, received_at desc, id desc, release desc, subject desc`)
      .limit(clamp(last ?? MAX_HISTORY, 0, MAX_HISTORY))
      .execute();
    const evaluations = new Map((await this.byId(rows.map(({ id }) => id))).map((each) => [each.id, each]));
    return rows.toReversed().flatMap(({ release, subject, id }) => {
      const evaluation = evaluations.get(id);
      const cell = evaluation?.cells.find((each) => cellKey(each) === cellKey({ suite, subject }));
      return evaluation && cell ? [{ release, evaluation, cell }] : [];
    });
  }

  /** One side of a comparison: a release's latest cells, or those of some evaluations. */
  async side(names: string[]): Promise<Placed[]> {
    const sides = await Promise.all(names.map((name) => this.named(name)));
    const cells = sides.flat();
    const twice = cells.filter((a) =>
      cells.some((b) => a.evaluation.id !== b.evaluation.id && cellKey(a.cell) === cellKey(b.cell)),
    );
    if (twice.length === 0) return cells;
    const ids = listOf(twice.map(({ evaluation }) => evaluation.id));
    throw new ProbativeError(
      'BAD_INPUT',
      `${ids} have the same cell, and evaluations are never pooled. Name one of them. If they are shards of one run, first run: probative import FILES --evaluation ID`,
    );
  }

  /** `release/ID` and `evaluation/ID` tell the two apart. */
  private async named(name: string): Promise<Placed[]> {
    const found = await this.byId([name, name.replace(/^evaluation\//, '')]);
    const ofRelease = isName(name) ? await this.latestCells(releaseOfRef(name)) : [];
    if (found[0] && ofRelease.length > 0)
      throw new ProbativeError(
        'BAD_INPUT',
        `"${name}" is an evaluation and a release. Write evaluation/${name} or release/${name}.`,
      );
    if (found[0]) return latestCells(found.slice(0, 1));
    if (ofRelease.length > 0) return ofRelease;
    throw new ProbativeError('NOT_FOUND', `"${name}" is no evaluation, and no release with trials.`);
  }

  private async withFailures(evaluations: Evaluation[]): Promise<Evaluation[]> {
    const failures = await this.ledger.projectionFailures(evaluations.map(({ id }) => evaluationStream(id)));
    return evaluations.map((evaluation) => {
      const failed = failureCaveats(failures.filter(({ stream }) => stream === evaluationStream(evaluation.id)));
      const caveats = failed.map(({ message, eventIds }) => generalCaveat('PROJECTION_FAILED', message, eventIds));
      return { ...evaluation, caveats: [...caveats, ...evaluation.caveats] };
    });
  }
}
