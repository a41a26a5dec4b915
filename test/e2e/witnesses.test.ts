// The tests run in order, on one ledger that is witnessed, copied, forked, restored and resumed.
import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatVerifierKey, parseNamedKeys, parseVerifierKeys } from '#lib/domain/proofs';
import { PATHS } from '#lib/domain/verifier';
import { aReport, aSummary } from '../../libs/domain/campaigns/test/builders.js';
import {
  download,
  exportOf,
  linesOf,
  REQUEST_EXPORT,
  signedAgain,
  statementOf,
  textAt,
  verifyFiles,
} from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { ledgerState } from '../support/feed.js';
import { startServer } from '../support/server.js';
import { createStore, MODE, runSql } from '../support/store.js';
import { DISCLOSURE } from '../support/turns.js';
import { clockBehind, startWitness } from '../support/witness.js';

const [ORIGIN, NEW_ORIGIN] = ['example.org/evidence', 'example.org/evidence-2'];
const DAY_MS = 86_400_000;
let store, backup, server, witness, env, keyFile;
const [files, pins] = [{}, {}];

const save = (name, content) => {
  writeFileSync((files[name] = join(store.folder, name)), content);
  return files[name];
};
const aProfile = (release, revision = 1) => ({
  kind: 'probative.profile',
  release,
  revision,
  substrate: { matrix: [{ framework: 'ironclaw', transport: 'mtls', role: 'CERT' }], required: [`s${revision}`] },
});
const aCampaign = (campaign_id, release = 'r') =>
  aSummary({ campaign_id, ai_memory_git_ref: release, scenarios: [aReport({ scenario: 's1' })] });
const aCall = (id, text = DISCLOSURE) => ({ id, turns: [{ speaker: 'agent', text }] });

const start = (own = store, more = {}) => startServer({ store: own, env: { ...env, ...more } });
const pin = async () => (await server.cli('checkpoint')).stdout;
const verify = (zip, ...flags) => runCli(['verify', zip, '--key', files['operator.key'], ...flags]);
const witnessed = (zip, ...flags) => verify(zip, '--witness', files['witness.key'], ...flags);
const since = (text) => `since: ${JSON.stringify(text)}`;
const check = (bundle, pinned = undefined, more = {}) =>
  verifyFiles(bundle, parseVerifierKeys(readFileSync(files['operator.key'], 'utf8')), pinned, more);
const checkWitnessed = (bundle) =>
  check(bundle, undefined, { witnesses: parseNamedKeys(witness.verifierKey, 'witness') });
const statusOf = async () =>
  (await server.ask('{ witnesses { name lastCosignedAt eventsBehind behindSince error } }')).witnesses;

async function copyStore(from, to) {
  if (from.mode === 'embedded') {
    const [source, target] = [from, to].map((each) => each.env.PROBATIVE_DATA_DIR);
    rmSync(target, { recursive: true, force: true });
    return cpSync(source, target, { recursive: true });
  }
  const [source, target] = [from, to].map((each) => new URL(each.env.DATABASE_URL).pathname.slice(1));
  await runSql(process.env.PROBATIVE_TEST_DATABASE_URL, `drop database ${target}`);
  await runSql(process.env.PROBATIVE_TEST_DATABASE_URL, `create database ${target} template ${source}`);
}

beforeAll(async () => {
  // With a topic, a restored database catches up. test/cluster/witnesses.test.ts has that.
  const mode = MODE === 'embedded' ? MODE : 'postgres';
  [store, backup] = [await createStore(mode), await createStore(mode)];
  keyFile = join(store.folder, 'keys', 'signing.key');
  env = { PROBATIVE_SIGNING_KEY_FILE: keyFile, PROBATIVE_ORIGIN: ORIGIN, PROBATIVE_SHARDS: '4' };
  await runCli(['keys', 'rotate'], { env });
  const key = createPublicKey(readFileSync(keyFile));
  const logKeys = save('log.key', [ORIGIN, NEW_ORIGIN].map((name) => formatVerifierKey(name, key)).join('\n'));
  witness = await startWitness(join(store.folder, 'witness'), [logKeys]);
  save('witness.key', witness.verifierKey);
  Object.assign(env, { PROBATIVE_WITNESSES: witness.setting, PROBATIVE_WITNESS_SECONDS: '3600' });

  server = await start(store, clockBehind(30 * DAY_MS));
  await server.send([aProfile('old'), aCampaign('backdated', 'old')]);
  server.child.kill('SIGUSR2');
  save('operator.key', await textAt(server, '/v1/signing-keys'));
});
afterAll(async () => {
  await Promise.all([server?.stop(), witness?.stop()]);
  await Promise.all([store.remove(), backup.remove()]);
});

describe('times', () => {
  test('a backdated campaign is named, with the gap to its witnessed time', async () => {
    const { zip } = await exportOf(server, 'release: "old"');
    const { code, stdout } = await witnessed(zip);
    expect(stdout).toMatch(
      /Witnesses: OK[^]+existed by 20[^]+longest gap .* is 30 days, for campaign\/backdated[^]+BACKDATED/,
    );
    expect(stdout).toMatch(/release old: NOT witnessed before the evidence/);
    expect(code).toBe(0);
    expect((await verify(zip)).stdout).toContain('Witnesses: none was checked');
  });

  test('rules that were witnessed first are said to be, and rules changed afterwards are named', async () => {
    await server.send(aProfile('r'));
    await pin();
    await sleep(1000);
    await server.send(aCampaign('honest'));
    const before = await checkWitnessed((await exportOf(server, 'release: "r"')).files);
    expect(before).toMatchObject({ ok: true, witnessing: { lateCount: 0, rules: [{ value: 'BEFORE' }] } });

    await sleep(1000);
    await server.send(aProfile('r', 2));
    const { zip, files: bundle } = await exportOf(server, 'release: "r"');
    expect((await witnessed(zip)).stdout).toMatch(/release r: set or changed AFTER THE EVIDENCE.*campaign\/honest/);
    // The campaign keeps the time of the first cosignature that covered it.
    const { longestDelay, existedBy } = (await checkWitnessed(bundle)).witnessing;
    expect([longestDelay.witnessedAt, existedBy > longestDelay.witnessedAt]).toEqual([
      before.witnessing.existedBy,
      true,
    ]);

    const [{ id }] = linesOf(bundle[PATHS.events])
      .map(({ leaf }) => leaf)
      .filter(({ stream }) => stream === 'release/r')
      .reverse();
    await server.ask(`mutation { retract(event: "${id}", reason: "Too strict.") { at } }`);
    const undone = await checkWitnessed((await exportOf(server, 'release: "r"')).files);
    expect(undone.witnessing.rules).toMatchObject([{ value: 'AFTER' }]);
  });

  test('a time cannot be made earlier, nor borrowed from another history', async () => {
    const { files: bundle } = await exportOf(server, 'all: true');
    const [entry] = linesOf(bundle[PATHS.witnessed]).filter(({ proof }) => proof.length > 0);
    const faultWith = async (changes) => {
      const changed = { ...bundle, [PATHS.witnessed]: `${JSON.stringify({ ...entry, ...changes })}\n` };
      return (await checkWitnessed(signedAgain(changed, keyFile))).integrity?.code;
    };
    const earlier = entry.note.replace(/\S+(?=\n$)/, (line) =>
      Buffer.from(line, 'base64').fill(0, 9, 10).toString('base64'),
    );
    expect(await faultWith({})).toBeUndefined();
    expect(await faultWith({ note: earlier })).toBe('BAD_SIGNATURE');
    expect(await faultWith({ proof: entry.proof.slice(1) })).toBe('HISTORY_REWRITTEN');
  });

  test('a bundle is the same at each download, and exports at once are all witnessed', async () => {
    const requests = [1, 2, 3].map(async (i) => {
      await server.send(aCampaign(`racing-${i}`, 'other'));
      return (await server.ask(REQUEST_EXPORT('all: true'))).requestExport.path;
    });
    for (const path of await Promise.all(requests)) {
      const first = await download(server, path);
      expect(await checkWitnessed(first.files)).toMatchObject({ ok: true });
      await pin();
      expect((await download(server, path)).files).toEqual(first.files);
    }
  });
});

describe('a period', () => {
  let period;

  beforeAll(async () => {
    await server.send([aCall('apr-1', 'Apricot.'), { transcript: 'Apricot.' }, aCall('both')]);
    save('pinned.txt', (pins.april = await pin()));
    const longer = { id: 'both', turns: [...aCall('').turns, { speaker: 'caller', text: 'Thanks.' }] };
    await server.send([
      aCall('may-1'),
      aCall('may-2'),
      longer,
      { id: 'broken', turns: [...aCall('').turns, 7] },
      { transcript: 'Mango.' },
    ]);
    const zip = join(store.folder, 'may.zip');
    await server.cli('export', '--since', files['pinned.txt'], '--only-new', '-o', zip);
    period = { ...(await exportOf(server, `onlyNew: true, ${since(pins.april)}`)), zip };
  });

  test("is proved whole, has the start of a call that went on, and shows nothing of another period's", async () => {
    const { code, stdout } = await witnessed(period.zip, '--since', files['pinned.txt']);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/all that was recorded since your pins.*\n.*from before the period[^]+2 rejected records/),
    ]);
    const streams = linesOf(period.files[PATHS.events]).map(({ leaf }) => leaf.stream);
    expect(streams.filter((stream) => stream === 'session/both')).toHaveLength(2);
    expect(Object.values(period.files).join()).not.toMatch(/Apricot|apr-1/);
    expect((await check(period.files)).proven.followsPins).toBe(false);
  });

  test('fails if a call is left out, or if it starts after the pins', async () => {
    const kept = linesOf(period.files[PATHS.events]).map(({ leaf }) => leaf.stream !== 'session/may-1');
    const without = (path) =>
      period.files[path]
        .split(/(?<=\n)/)
        .filter((_, i) => kept[i])
        .join('');
    const { streams } = statementOf(period.files).predicate;
    const thinned = signedAgain(
      { ...period.files, [PATHS.events]: without(PATHS.events), [PATHS.inclusion]: without(PATHS.inclusion) },
      keyFile,
      { streams: streams.filter(({ name }) => name !== 'session/may-1') },
    );
    expect((await check(thinned, pins.april)).integrity).toMatchObject({ code: 'LEDGER_INCOMPLETE' });

    const late = await exportOf(server, `onlyNew: true, ${since(pins.april + (await pin()))}`);
    expect((await check(late.files, pins.april)).integrity.message).toContain('those between are not shown');
    expect(await server.cli('export', '--only-new', '-o', period.zip)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs --since'),
    });
  });

  test("is held to a carrier's list", async () => {
    const list = (...ids) =>
      save('carrier.csv', `Calls of May\n\nFrom;Call ID\n${ids.map((id) => `x;${id}\n`).join('')}`);
    expect(await verify(period.zip, '--expect', list('may-1', 'may-2'))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('holds 2 of the 2 listed calls, and 1 that'),
    });
    expect(await verify(period.zip, '--expect', list('may-1', 'dropped', 'broken'))).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/CALLS_MISSING[^]+Missing: dropped\.\n.*no figures: broken/),
    });
  });

  test("a fault in the auditor's own files is exit 2, and their layout is none", async () => {
    const mailed = (text) =>
      `Hello,\r\n\r\n${text.replace(/^/gm, '> ').replaceAll('—', '--').replaceAll('\n', ' \r\n')}`;
    const [key, pinned] = [save('mailed.key', mailed(witness.verifierKey)), save('mailed.txt', mailed(pins.april))];
    expect((await verify(period.zip, '--witness', key, '--since', pinned)).code).toBe(0);
    for (const [cause, ...flags] of [
      ['signature is wrong', '--since', save('changed.txt', pins.april.replace(/\n\d+\n/, '\n999\n'))],
      ['line 1 is not', '--since', save('cut.txt', pins.april.slice(0, 60))],
      ['is the key of a log', '--witness', files['operator.key']],
      ['--quorum is over the 1 different key', '--witness', key, '--witness', files['witness.key'], '--quorum', '2'],
      ['lists no call', '--expect', save('empty.txt', '\n')],
    ])
      expect(await verify(period.zip, ...flags)).toEqual({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
  });
});

describe('a witness that hangs, or lies', () => {
  const asked = [];
  const [hanging, lying] = [
    createServer((request) => asked.push(request)),
    createServer((_, reply) => reply.end('— x AAAAAAAA\n')),
  ];
  const keys = ['hanging', 'lying'].map((name) =>
    formatVerifierKey(name, generateKeyPairSync('ed25519').publicKey, 'witness'),
  );

  beforeAll(async () => {
    await Promise.all([hanging, lying].map((each) => once(each.listen(0, '127.0.0.1'), 'listening')));
    const others = [hanging, lying].map((each, i) => `${keys[i]}=http://127.0.0.1:${each.address().port}/`);
    pins.kept = await pin();
    await server.stop();
    await copyStore(store, backup);
    server = await start(store, {
      PROBATIVE_WITNESSES: [...others, witness.setting].join(', '),
      PROBATIVE_WITNESS_SECONDS: '1',
    });
  });
  afterAll(() => [hanging, lying].forEach((each) => each.close().closeAllConnections()));

  test('holds up no write and no other witness, and is shown as behind', async () => {
    await eventually(() => expect(asked).not.toEqual([]));
    expect(await server.send([aCampaign('lost-1'), aCampaign('lost-2')])).toMatchObject({ conflicts: 0, rejected: 0 });
    // First, since this page's read of rejected speech is itself an event.
    await eventually(async () => expect(await textAt(server, '/ledger')).toMatch(/lying<.*Its last request failed/));
    await eventually(async () =>
      expect(await statusOf()).toMatchObject([
        { name: 'hanging', lastCosignedAt: null, behindSince: expect.any(String) },
        { name: 'lying', lastCosignedAt: null, error: expect.stringContaining('no cosignature by the key') },
        { eventsBehind: 0, behindSince: null, error: null },
      ]),
    );
    expect(await textAt(server, '/metrics')).toMatch(/^probative_witness_behind_events\{witness="hanging"\} [1-9]/m);
  });

  test('leaves an export to the quorum of the others, and an idle ledger does not grow', async () => {
    const idle = await ledgerState(server);
    await sleep(2500);
    expect(await ledgerState(server)).toEqual(idle);

    const zip = join(store.folder, 'partly.zip');
    expect((await server.cli('export', '--all', '-o', zip)).stderr).toMatch(
      /hanging has not cosigned: .*within 5 seconds/,
    );
    const both = ['--witness', save('hanging.key', keys[0])];
    expect(await witnessed(zip, ...both)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/NOT_WITNESSED[^]+hanging cosigned 0 of 4 checkpoints, and is \d+ events behind/),
    });
    expect((await witnessed(zip, ...both, '--quorum', '1')).code).toBe(0);
  });
});

describe('after the backup is restored', () => {
  beforeAll(async () => {
    pins.lost = await textAt(server, '/v1/checkpoints');
    await server.stop();
    await copyStore(backup, store);
  });

  test('an operator who hides it, and shows a second auditor another ledger, gets no cosignature', async () => {
    server = await start(backup, { PROBATIVE_CHECKPOINTS_DIR: join(backup.folder, 'forgotten') });
    for (const [count, cause] of [
      [1, /and the ledger has|another history/],
      [60, /another history/],
    ]) {
      await server.send(Array.from({ length: count }, (_, i) => aCampaign(`forged-${count}-${i}`)));
      const { zip } = await exportOf(server, 'release: "r"');
      expect((await verify(zip)).code).toBe(0);
      expect(await witnessed(zip)).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('FAILED (NOT_WITNESSED)'),
      });
      expect((await statusOf())[0].error).toMatch(cause);
    }
    expect(readdirSync(join(store.folder, 'witness', 'refused'))).not.toEqual([]);
    await server.stop();
  });

  test('an honest server answers queries, takes no writes, signs nothing, and says why', async () => {
    server = await start();
    const before = await ledgerState(server);
    const refused = { code: 'HISTORY_REWRITTEN', detail: expect.stringMatching(/older backup.*probative resume/) };
    expect(await server.send(aCampaign('new'))).toMatchObject(refused);
    const turn = { session_id: 'live', request_id: '1', text: DISCLOSURE };
    expect((await server.post('/v1/decisions', turn)).body).toMatchObject(refused);
    expect(JSON.parse(await textAt(server, '/v1/checkpoints'))).toMatchObject(refused);
    expect(await ledgerState(server)).toEqual(before);
    expect(await server.ask('{ ledger { halted } campaign(id: "honest") { id } }')).toEqual({
      ledger: { halted: refused.detail },
      campaign: { id: 'honest' },
    });
    expect(server.output.stderr).toContain('takes no writes');
    expect(await textAt(server, '/metrics')).toMatch(/^probative_ledger_halted 1/m);
  });

  test('it goes on under a new origin, and verify shows the restore and which pins hold', async () => {
    const resume = (origin) => server.cli('resume', '--origin', origin, '--reason', 'The disk failed.');
    expect(await resume(ORIGIN)).toMatchObject({ code: 2, stderr: expect.stringContaining('used before') });
    expect(await resume(NEW_ORIGIN)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Lost: shard \d was signed at/),
    });
    expect(await resume('example.org/3')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    expect(await server.send(aCampaign('new'))).toMatchObject({ rejected: 0, conflicts: 0 });

    const { zip, files: bundle } = await exportOf(server, `release: "r", ${since(pins.kept + pins.lost)}`);
    expect(await verify(zip)).toMatchObject({ code: 2, stderr: expect.stringContaining(`--key is for ${ORIGIN}.`) });
    save('operator.key', await textAt(server, '/v1/signing-keys'));
    expect((await verify(join(store.folder, 'may.zip'))).stdout).toContain(`also names ${NEW_ORIGIN}`);
    const kept = await witnessed(zip, '--since', save('kept.txt', pins.kept));
    expect(kept.stdout).toMatch(/evidence-2[^]+Restores[^]+The disk failed[^]+still holds[^]+Witnesses: OK/);
    expect([kept.code, kept.stdout.includes('LOST'), bundle[PATHS.report].includes('The disk failed.')]).toEqual([
      0,
      false,
      true,
    ]);
    const lost = await verify(zip, '--since', save('lost.txt', pins.lost));
    expect([lost.code, lost.stdout]).toEqual([
      1,
      expect.stringMatching(/HISTORY_REWRITTEN[^]+The disk failed[^]+is LOST/),
    ]);
    expect((await server.cli('verify', '--ledger', '--since', files['kept.txt'])).code).toBe(0);
  });
});
