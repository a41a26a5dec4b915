import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printApiSchema } from '#app/api';
import { openApiDocument, operations } from '#app/server';
import { variables } from '#lib/platform/config';
import { Ledger, openEmbedded, tryLockFolder, useMasterKeys } from '#lib/write/ledger';
import { createProgram } from '../../dist/apps/cli/src/program.js';
import { recordAnswers } from './answers.js';
import { commandsOf } from './commands.js';
import { fillLedger } from './fill-ledger.js';
import { writeInputs } from './inputs.js';
import { foreignRecords, keyRecords, topicRecords } from './kafka-records.js';
import { knownApiKey } from './known-secrets.js';
import { assertNoLeak } from './leaks.js';
import { makeKeys, review, startWitness } from './oversight.js';
import { Product } from './product.js';
import { dumpDatabase } from './sql-dump.js';

const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** The exports come last, so that the second holds nearly every event. */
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

async function eventsOf(ledger, form) {
  const events = [];
  for (const [shard, size] of (await ledger.cursor()).entries())
    for await (const batch of ledger.scan(shard, size, 0, form)) events.push(...batch);
  return events;
}

async function saveStore(dataDir, save) {
  useMasterKeys(join(dataDir, 'speech.key'));
  const { db, close } = await openEmbedded(tryLockFolder(dataDir));
  try {
    const ledger = new Ledger(db);
    const [events, opened] = [await eventsOf(ledger, 'stored'), await eventsOf(ledger, 'opened')];
    save('kafka-records.ndjson', jsonLines(topicRecords(events, opened)));
    save('kafka-keys.ndjson', jsonLines(await keyRecords(db)));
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
    PROBATIVE_ORIGIN: 'example.org/restored',
    // Two, so that trees are large enough to have stored nodes.
    PROBATIVE_SHARDS: '2',
    PROBATIVE_DECISION_TIMEOUT_MS: '10000',
  });
  const imports = writeInputs(inputs);
  save('earlier.checkpoints', await fillLedger(product, imports, work));

  const apiKeyIds = await makeKeys(product);
  const { witness, verifierKey, env } = await startWitness(product, work);
  save('witness.key', `${verifierKey}\n`);
  await product.start(env);
  product.server.key = knownApiKey(apiKeyIds.working);
  await review(product, apiKeyIds.working);
  const exportId = await saveAudit(product, save);
  save('answers.ndjson', jsonLines(await recordAnswers(product)));
  await Promise.all([product.stop(), witness.stop('SIGTERM')]);

  const { origin, shards } = await saveStore(dataDir, save);
  saveJson('release.json', {
    origin,
    shards: shards.map(({ size, root }) => ({ size, root: root.toString('hex') })),
    embeddedPostgres: readFileSync(join(dataDir, 'postgres/PG_VERSION'), 'utf8').trim(),
    exportId,
    imports,
    apiKeyIds,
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
