import { sql } from 'kysely';
import { Config } from '#lib/platform/config';
import { readBody } from '#lib/write/intake';
import { Ledger } from '#lib/write/ledger';
import { sha256Hex } from '#lib/domain/proofs';

const nameOf = ({ stream, type, identity, data }) => `${stream} ${type} ${identity} ${sha256Hex(data)}`;

/** Some calls are erased, so `checkAnswers` counts those. */
const isPlainEvidence = ({ stream, submitter }) =>
  submitter !== 'probative' && !/^(session\/|privacy$|reads$)/.test(stream);

async function eventsIn(bodies) {
  const config = new Config({});
  const names = new Set();
  for (const body of bodies) {
    for await (const drafts of readBody(Buffer.from(body), {}, config)) {
      for (const draft of drafts) names.add(nameOf(draft));
    }
  }
  return names;
}

/** Compares the ledger's rows with what was acknowledged, and with its own trees. */
export async function checkLedger(db, acknowledged) {
  const ledger = new Ledger(db);
  const expected = await eventsIn(acknowledged);
  const found = new Set();
  const lengths = new Map();
  const wrong = { lost: [], doubled: [], 'never sent': [], 'out of place in their stream': [] };
  const failures = [];

  for (const { shard, size, root } of await ledger.roots()) {
    // A scan throws at a gap in the positions.
    for await (const events of ledger.scan(shard, size)) {
      for (const event of events) {
        const name = isPlainEvidence(event) ? nameOf(event) : event.id;
        if (found.has(name)) wrong.doubled.push(name);
        if (!expected.has(name) && isPlainEvidence(event)) wrong['never sent'].push(name);
        if (event.streamPosition !== (lengths.get(event.stream) ?? 0)) wrong['out of place in their stream'].push(name);
        found.add(name);
        lengths.set(event.stream, event.streamPosition + 1);
      }
    }
    if (!root.equals(await ledger.recomputeRoot(shard, size)))
      failures.push(`The rows of shard ${shard} do not give its stored root.`);
  }
  wrong.lost = [...expected].filter((name) => !found.has(name));
  // One statement, since cosignatures go on arriving.
  const counts = sql`select count(*) as stored, (select sum(size)::int from ledger_shards) as leaves from ledger_events`;
  const [{ stored, leaves }] = (await counts.execute(db)).rows;
  if (stored !== leaves) failures.push(`The ledger has ${stored} rows for ${leaves} leaves.`);

  console.log(`${expected.size} events acknowledged: ${wrong.lost.length} lost, ${wrong.doubled.length} doubled.`);
  for (const [how, names] of Object.entries(wrong)) {
    if (names.length > 0) failures.push(`${names.length} events are ${how}, such as ${names[0]}`);
  }
  return failures;
}
