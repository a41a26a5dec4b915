import { uniq } from 'es-toolkit';
import { sql } from 'kysely';
import { RULES_REVISION } from '#lib/domain/answers';
import { cellKey, cellOf, evaluationOf, filedUnder, type Head, type Tally } from '#lib/domain/trials';
import type { Database } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import { decodeSums } from './encoding.js';
import { ownTables } from './tables.js';

/** Writes an evaluation's answer from its head and its cells, and queues the releases that it bears on. */
export async function refreshEvaluation(tx: Database, head: Head): Promise<void> {
  const tables = ownTables(tx);
  const { id, lastEventId } = head;
  const rows = await tables
    .selectFrom('trial_cells')
    .select(['evaluation', 'suite', 'subject', 'tally'])
    .where('evaluation', '=', id)
    .execute();
  const evaluation = evaluationOf(
    head,
    rows.flatMap((row) => cellOf(row, decodeSums(row.tally) as Tally) ?? []),
  );
  const { releases, rankedAt, receivedAt, at, finished, tools, withdrawal, caveats } = evaluation;
  const cells = evaluation.cells.map(cellKey);
  const before = await tables.deleteFrom('evaluations').where('id', '=', id).returning('releases').executeTakeFirst();
  await insertRows(tx, 'evaluations', [
    {
      id,
      last_event_id: lastEventId,
      rules_revision: RULES_REVISION,
      releases,
      filed_under: filedUnder(head),
      cells,
      withdrawn: withdrawal !== null,
      ranked_at: rankedAt,
      received_at: receivedAt,
      overview: { at, finished, tools, caveats: caveats.map(({ code, suite, subject }) => ({ code, suite, subject })) },
      answer: JSON.stringify(evaluation),
    },
  ]);

  const own = uniq([...releases, ...(before?.releases ?? [])]);
  if (own.length === 0) return;
  await sql`
    insert into trial_releases (id, last_event_id) select unnest(${own}::text[]), ${lastEventId}
    on conflict (id) do update set stale = true`.execute(tx);
  // Others compare with its releases, have read it, or come after it and may now take it as their baseline.
  await sql`
    update trial_releases set stale = true
    where not stale and (controls && ${own}::text[] or ${id} = any(uses) or id in (
      select unnest(releases) from evaluations where ranked_at >= ${rankedAt} and cells && ${cells}::text[]))`.execute(
    tx,
  );
}
