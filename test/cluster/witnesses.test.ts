import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseNamedKeys, parseVerifierKeys } from '#lib/domain/proofs';
import { aRun, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { exportOf, textAt, verifyFiles } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { ndjson } from '../support/ndjson.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';
import { startWitness } from '../support/witness.js';

let store, empty, server, witness, env, keys;

async function witnessing() {
  const { files } = await exportOf(server, `campaign: "${CAMPAIGN}"`);
  const witnesses = parseNamedKeys(witness.verifierKey, 'witness');
  return (await verifyFiles(files, parseVerifierKeys(keys), undefined, { witnesses })).witnessing;
}

beforeAll(async () => {
  [store, empty] = [await createStore(), await createStore()];
  env = { PROBATIVE_SIGNING_KEY_FILE: join(store.folder, 'signing.key'), PROBATIVE_ORIGIN: 'example.org/cluster' };
  await runCli(['keys', 'rotate'], { env });
  keys = (await runCli(['keys', 'public'], { env: { ...store.env, ...env } })).stdout;
  writeFileSync(join(store.folder, 'operator.key'), keys);
  witness = await startWitness(join(store.folder, 'witness'), [join(store.folder, 'operator.key')]);
  env.PROBATIVE_WITNESSES = witness.setting;
  server = await startServer({ store, env });
});
afterAll(async () => {
  await Promise.all([server?.stop(), witness?.stop()]);
  await Promise.all([store.remove(), empty.remove()]);
});

test('the inbox numbers records by their CloudEvents extensions', async () => {
  const path = join(store.folder, 'runs.ndjson');
  writeFileSync(path, ndjson([aRun(), aRun({ run_index: 2 })]));
  const target = ['-b', store.env.KAFKA_BROKERS, '-t', `${store.env.KAFKA_TOPIC}.inbox`];
  execFileSync('kcat', ['-P', ...target, '-H', 'ce_sender=harness', '-H', 'ce_sequence=3', path]);
  await eventually(async () =>
    expect((await server.ask('{ senders { id received missing { from to } } }')).senders).toEqual([
      { id: 'harness', received: 2, missing: [{ from: 1, to: 2 }] },
    ]),
  );
});

test('a database that its topic refills is not halted, and keeps the witnessed times', async () => {
  const { fault, existedBy } = await witnessing();
  expect(fault).toBeNull();
  await server.stop();
  server = await startServer({ store, env: { ...env, DATABASE_URL: empty.env.DATABASE_URL } });
  expect(await server.send(aRun({ campaign_id: 'later' }))).toMatchObject({ accepted: 3 });
  await eventually(async () => expect(await witnessing()).toMatchObject({ fault: null, existedBy }));
  expect(server.output.stderr).not.toContain('takes no writes');
});

test('with its topic lost too, it is halted until it is resumed', async () => {
  await server.stop();
  const lost = await createStore();
  try {
    server = await startServer({ store: lost, env });
    await eventually(async () =>
      expect((await server.ask('{ ledger { halted } }')).ledger.halted).toMatch(/no writes/),
    );
    expect(await server.send(aRun())).toMatchObject({ code: 'HISTORY_REWRITTEN' });
    expect((await server.cli('resume', '--origin', 'example.org/second', '--reason', 'Fire.')).code).toBe(0);
    expect(await server.send(aRun())).toMatchObject({ accepted: 3 });
    expect(await textAt(server, '/v1/checkpoints')).toMatch(/^example.org\/second\/0\n/);
  } finally {
    await server.stop();
    await lost.remove();
  }
});
