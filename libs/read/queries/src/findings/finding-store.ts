import { uniq } from 'es-toolkit';
import { sql, type RawBuilder } from 'kysely';
import { compareText } from '#lib/domain/events';
import {
  compareRanks,
  findingOf,
  findingStream,
  matchesFilter,
  rankOf,
  senderProblems,
  triageOf,
  type Finding,
  type FindingFilter,
  type Occurrence,
  type Problem,
  type ProblemWithOccurrences,
  type Triage,
} from '#lib/domain/findings';
import { GAP_PATIENCE_MS } from '#lib/domain/senders';
import { readLapses } from '#lib/read/projections';
import { seekIn, type Database, type Ledger, type Seek } from '#lib/write/ledger';
import { allEqual, isAnyOf } from '../filters.js';
import { occurrencesInSessions, sessionProblems, type OccurrenceKey } from './session-findings.js';
import { violatingCalls, type CallPage, type CallRange } from './violating-calls.js';

const OF_RELEASES = sql`(
  select * from read_models.campaign_problems union all select * from read_models.trial_problems) problems`;

export const occurrenceKey = ({ at, campaignId, sessionId, evaluationId, eventIds }: Occurrence): OccurrenceKey => [
  at ?? '',
  campaignId ?? sessionId ?? evaluationId ?? eventIds[0] ?? '',
];

const compareKeys = (a: OccurrenceKey, b: OccurrenceKey): number => compareText(a[0], b[0]) || compareText(a[1], b[1]);

const ranked = (findings: Finding[]): Finding[] =>
  findings
    .map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort((a, b) => compareRanks(a.rank, b.rank))
    .map(({ finding }) => finding);

/** Findings: the problems that the rules saw, with what people have decided about them. */
export class FindingStore {
  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {}

  /** What needs work first, the gravest at the top. */
  async list(filter: FindingFilter = {}): Promise<Finding[]> {
    const { source, release } = filter;
    const asks = (own: Problem['source']): boolean => (source ?? own) === own && release == null;
    const problems = [
      ...(source === 'SESSIONS' || source === 'SENDERS' ? [] : await this.releaseProblems(allEqual({ release }))),
      ...(asks('SESSIONS') ? await sessionProblems(this.db) : []),
      ...(asks('SENDERS') ? await this.senderProblems() : []),
    ];
    return ranked((await this.withTriage(problems)).filter((finding) => matchesFilter(finding, filter)));
  }

  /** Those that no evidence shows are left out. */
  async named(fingerprints: readonly string[]): Promise<Finding[]> {
    const ofReleases = await this.releaseProblems(isAnyOf('fingerprint', fingerprints));
    const others =
      ofReleases.length < fingerprints.length
        ? [...(await sessionProblems(this.db)), ...(await this.senderProblems())]
        : [];
    return this.withTriage([...ofReleases, ...others.filter(({ fingerprint }) => fingerprints.includes(fingerprint))]);
  }

  /** Newest first. */
  async occurrences({ source, fingerprint }: Finding, seek: Seek<OccurrenceKey>): Promise<Occurrence[]> {
    if (source === 'SESSIONS') return occurrencesInSessions(this.db, fingerprint, seek);
    const follows = (occurrence: Occurrence, key: OccurrenceKey): number => compareKeys(key, occurrenceKey(occurrence));
    const all = await this.allOccurrences(source, fingerprint);
    return seekIn(
      all.sort((a, b) => follows(a, occurrenceKey(b))),
      follows,
      seek,
    );
  }

  /** The next calls that began to show a violation in a range of the ledger. */
  async violatingCalls(range: CallRange): Promise<CallPage> {
    const { calls, end } = await violatingCalls(this.db, range);
    const triage = await this.triageFor(calls.flatMap(({ occurrences }) => occurrences));
    const triaged = calls.map((call) => ({
      ...call,
      occurrences: call.occurrences.map((each) => ({ ...each, triage: triage.get(each.fingerprint) ?? [] })),
    }));
    return { calls: triaged, end };
  }

  private async allOccurrences(source: Problem['source'], fingerprint: string): Promise<Occurrence[]> {
    if (source === 'SENDERS')
      return (await this.senderProblems()).find((each) => each.fingerprint === fingerprint)?.occurrences ?? [];
    const { rows } = await sql<{ occurrences: string }>`
      select occurrences from ${OF_RELEASES} where fingerprint = ${fingerprint}`.execute(this.db);
    return rows.flatMap((row) => JSON.parse(row.occurrences) as Occurrence[]);
  }

  /** A gap becomes a finding by lasting, with no new event, so these are not stored. */
  private async senderProblems(): Promise<ProblemWithOccurrences[]> {
    return senderProblems(await readLapses(this.db, new Date(Date.now() - GAP_PATIENCE_MS).toISOString()));
  }

  private async releaseProblems(condition: RawBuilder<boolean>): Promise<Problem[]> {
    const { rows } = await sql<{ problem: string }>`select problem from ${OF_RELEASES} where ${condition}`.execute(
      this.db,
    );
    return rows.map(({ problem }) => JSON.parse(problem) as Problem);
  }

  /** In the order given, each with all the triage that is recorded now. */
  private async withTriage(problems: Problem[]): Promise<Finding[]> {
    const triage = await this.triageFor(problems);
    return problems.map((problem) => findingOf(problem, triage.get(problem.fingerprint) ?? []));
  }

  private async triageFor(findings: { fingerprint: string }[]): Promise<Map<string, Triage[]>> {
    const fingerprints = uniq(findings.map(({ fingerprint }) => fingerprint));
    const streams = await this.ledger.readStreams(fingerprints.map((each) => ({ stream: findingStream(each) })));
    return new Map(fingerprints.map((each) => [each, triageOf(streams.get(findingStream(each)) ?? [])]));
  }
}
