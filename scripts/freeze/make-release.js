import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printApiSchema } from '#app/api';
import { openApiDocument, operations } from '#app/server';
import { variables } from '#lib/platform/config';
import { Ledger, openEmbedded, tryLockFolder } from '#lib/write/ledger';
import { createProgram } from '../../dist/apps/cli/src/program.js';
import { recordAnswers } from './answers.js';
import { commandsOf } from './commands.js';
import { fillLedger } from './fill-ledger.js';
import { writeInputs } from './inputs.js';
import { foreignRecords, topicRecords } from './kafka-records.js';
import { assertNoLeak } from './leaks.js';
import { Product } from './product.js';
import { dumpDatabase } from './sql-dump.js';

const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** The exports come last, and each is an event, so the second one is the only event that no bundle holds. */
async function saveAudit(product, save) {
  save('operator.key', await product.run(['keys', 'public']));
  save('operator.pem', await product.run(['keys', 'public', '--pem']));
  const exportTo = (name, ...scope) =>
    product.json(['export', ...scope, '--since', '../earlier.checkpoints', '-o', `../${name}`]);
  // A window has inclusion proofs, and a bundle of everything has the whole trees in their place.
  await exportTo('redacted.zip', '--from', '2000-01-01', '--to', '9000-01-01', '--redact');
  const { id } = await exportTo('full.zip', '--all');
  save('final.checkpoints', await product.run(['checkpoint']));
  return id;
}

/** Before the first key the server is open, so these come after all that is asked over HTTP. */
async function createKeys(product) {
  const create = (name, scopes) =>
    product.json(['keys', 'create', name, '--scope', scopes, '--expires', '9000-01-01T00:00:00Z']);
  const [working, revoked] = [await create('fixture', 'all'), await create('retired', 'read')];
  await product.run(['keys', 'revoke', revoked.id]);
  return { working: working.secret, revoked: revoked.secret };
}

async function saveStore(dataDir, save) {
  const { db, close } = await openEmbedded(tryLockFolder(dataDir));
  try {
    const ledger = new Ledger(db);
    const events = [];
    for (const [shard, size] of (await ledger.cursor()).entries())
      for await (const batch of ledger.scan(shard, size)) events.push(...batch);
    save('kafka-records.ndjson', jsonLines(topicRecords(events)));
    save('kafka-foreign.ndjson', jsonLines(foreignRecords(events, (await ledger.cursor()).length)));
    save('database.sql', await dumpDatabase(db));
    return { shards: await ledger.roots(), origin: (await ledger.lineage()).origin };
  } finally {
    await close();
  }
}

/** Drives the built command in an empty folder, and resolves to the folder that holds the result. */
export async function makeRelease(work) {
  const [folder, dataDir] = [join(work, 'release'), join(work, 'data')];
  const inputs = join(folder, 'inputs');
  mkdirSync(inputs, { recursive: true });
  const save = (name, text) => writeFileSync(join(folder, name), text);
  const saveJson = (name, value) => save(name, `${JSON.stringify(value, null, 2)}\n`);

  const product = new Product(inputs, {
    PROBATIVE_DATA_DIR: dataDir,
    PROBATIVE_ORIGIN: 'example.org/frozen',
    // Two, so that trees are large enough to have stored nodes.
    PROBATIVE_SHARDS: '2',
    PROBATIVE_DECISION_TIMEOUT_MS: '10000',
  });
  const imports = writeInputs(inputs);
  save('earlier.checkpoints', await fillLedger(product, imports, work));

  await product.start();
  const exportId = await saveAudit(product, save);
  save('answers.ndjson', jsonLines(await recordAnswers(product)));
  const apiKeys = await createKeys(product);
  await product.stop();

  const { origin, shards } = await saveStore(dataDir, save);
  saveJson('release.json', {
    origin,
    shards: shards.map(({ size, root }) => ({ size, root: root.toString('hex') })),
    embeddedPostgres: readFileSync(join(dataDir, 'postgres/PG_VERSION'), 'utf8').trim(),
    exportId,
    imports,
    apiKeys,
  });
  save('schema.graphql', await printApiSchema());
  save('openapi.json', jsonLines([openApiDocument(operations)]));
  save('commands.ndjson', jsonLines(commandsOf(createProgram())));
  saveJson(
    'settings.json',
    variables.map(({ name }) => name),
  );
  assertNoLeak(folder, work);
  return folder;
}
