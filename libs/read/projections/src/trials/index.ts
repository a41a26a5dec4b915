import { sql } from 'kysely';
import { RULES_REVISION } from '#lib/domain/answers';
import { releaseOfStream, releaseStream } from '#lib/domain/campaigns';
import { groupBy, type LedgerEvent } from '#lib/domain/events';
import { FINDING_RULES_VERSION } from '#lib/domain/findings';
import { evaluationOfStream, evaluationStream, TRIAL_BLOCK, type Head } from '#lib/domain/trials';
import type { Database } from '#lib/write/ledger';
import type { Projection } from '../projection.js';
import { isolateFailures, type Culprit } from '../projector/failures.js';
import { applyToEvaluation } from './apply-evaluation.js';
import { refreshEvaluation } from './refresh-evaluation.js';
import { applyToRelease, refreshRelease } from './refresh-release.js';
import { ownTables, TRIAL_TABLES } from './tables.js';
import { TRIAL_VIEWS } from './views.js';

const NAME = 'trials';

const BLOCKS_A_STEP = 4;

/** A batch is bounded in bytes, and blocks take far more room once they are read. */
function* inSteps(events: LedgerEvent[]): Generator<LedgerEvent[]> {
  let [from, blocks] = [0, 0];
  for (const [at, { type }] of events.entries())
    if (type === TRIAL_BLOCK && ++blocks % BLOCKS_A_STEP === 0) yield events.slice(from, (from = at + 1));
  if (from < events.length) yield events.slice(from);
}

async function apply(tx: Database, batch: LedgerEvent[]): Promise<void> {
  for (const [stream, events] of groupBy(batch, (event) => event.stream)) {
    const [evaluation, release] = [evaluationOfStream(stream), releaseOfStream(stream)];
    if (evaluation !== null) for (const step of inSteps(events)) await applyToEvaluation(tx, evaluation, step);
    if (release !== null) await applyToRelease(tx, release, events.at(-1) ?? events[0]);
  }
}

/** One stale unit. Releases come last, so that all their changed evaluations share one pass. */
async function refresh(tx: Database): Promise<boolean> {
  const tables = ownTables(tx);
  async function step(
    table: 'evaluation_heads' | 'trial_releases',
    id: string,
    culprit: Culprit,
    work: () => Promise<void>,
  ): Promise<true> {
    await isolateFailures(tx, { projection: NAME, units: [id], work, culpritOf: () => culprit });
    await tables.updateTable(table).set({ stale: false }).where('id', '=', id).execute();
    return true;
  }
  const isStale = sql<boolean>`stale`;
  const evaluation = await tables.selectFrom('evaluation_heads').selectAll().where(isStale).limit(1).executeTakeFirst();
  if (evaluation) {
    const head = JSON.parse(evaluation.head) as Head;
    const culprit = { stream: evaluationStream(head.id), eventId: head.lastEventId };
    return step('evaluation_heads', head.id, culprit, () => refreshEvaluation(tx, head));
  }
  const release = await tables.selectFrom('trial_releases').selectAll().where(isStale).limit(1).executeTakeFirst();
  if (!release) return false;
  const culprit = { stream: releaseStream(release.id), eventId: release.last_event_id };
  return step('trial_releases', release.id, culprit, () => refreshRelease(tx, release));
}

/** Tasks, cells and evaluations, and each release's checks and findings. */
export const trialsProjection: Projection = {
  name: NAME,
  version: 2 + RULES_REVISION + FINDING_RULES_VERSION,
  streams: [evaluationStream(''), releaseStream('')],
  async create(tx) {
    for (const statement of TRIAL_TABLES) await sql.raw(statement).execute(tx);
  },
  apply,
  refresh,
  views: TRIAL_VIEWS,
};

export { StoredEvidence } from './stored-evidence.js';
export { trialTables } from './tables.js';
