import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseVerifierKeys } from '#lib/domain/proofs';
import { aClosing, aTrial, ones, trialsOf } from '../../libs/domain/trials/test/builders.js';
import { exportOf, signedAgain, textAt, verifyFiles } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';
import { elementsOf } from '../support/xml.js';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/trials/${name}`, import.meta.url));
let store, server, keyFile, keys, operatorKey;

function save(name, content) {
  writeFileSync(join(store.folder, name), content);
  return join(store.folder, name);
}
const aTable = (name, scores) => save(name, ['task,score', ...scores.map((score, i) => `t${i},${score}`)].join('\n'));
const aProfile = (release, ...checks) => ({ kind: 'probative.profile', release, checks });
const run = (evaluation, release, scores, closing = {}) =>
  server.send([...trialsOf(scores), aClosing(closing)], `evaluation=${evaluation}&release=${release}`);
const json = async (...command) => JSON.parse((await server.cli(...command, '--json')).stdout);
const gate = (release, ...flags) => json('gate', release, ...flags);
const verify = (zip, ...flags) => runCli(['verify', zip, '--key', operatorKey, ...flags]);
const AT_LEAST_HALF = { score: 'pass', atLeast: 0.5 };

beforeAll(async () => {
  store = await createStore();
  const embedded = store.mode === 'embedded';
  keyFile = join(embedded ? store.env.PROBATIVE_DATA_DIR : store.folder, 'signing.key');
  const env = embedded ? store.env : { ...store.env, PROBATIVE_SIGNING_KEY_FILE: keyFile };
  if (!embedded) await runCli(['keys', 'rotate'], { env });
  server = await startServer({ store, env });
  operatorKey = save('operator.key', await textAt(server, '/v1/signing-keys'));
  keys = parseVerifierKeys(readFileSync(operatorKey, 'utf8'));
});
afterAll(async () => {
  await server?.stop();
  await store.remove();
});

describe('import', () => {
  test('ends with each cell, its bounds, its caveats and where to see it', async () => {
    const { code, stdout } = await server.cli('import', fixture('inspect-errors.eval'), '--evaluation', 'shown');
    expect(code).toBe(0);
    expect(stdout).toMatch(/errors by mockllm\/model: 4 tasks; trials: 7 scored, 1 errored/);
    expect(stdout).toMatch(/match +0\.625 +0\.263 to 0\.886 +0\.5 to 0\.625/);
    expect(stdout).toContain('ERRORED_TRIALS');
    expect(stdout).toContain(`${server.url}/evaluation?id=shown`);
  });

  test('keeps two readings of one table apart, and under one id says that they conflict', async () => {
    const table = save('twice.csv', 'a,b,won\nx,p,1\nx,q,0\ny,p,1\n');
    const read = (task, repeat, ...flags) =>
      json(
        'import',
        table,
        ...[`task=${task}`, `repeat=${repeat}`, 'score=won'].flatMap((flag) => ['--column', flag]),
        ...flags,
      );
    await read('b', 'a');
    expect(await json('evaluations', (await read('a', 'b')).evaluations[0])).toMatchObject({
      cells: [{ scored: 3 }],
      caveats: [],
    });
    await read('b', 'a', '--evaluation', 'twice');
    await read('a', 'b', '--evaluation', 'twice');
    expect((await json('evaluations', 'twice')).caveats).toMatchObject([{ code: 'CONFLICTS' }]);
  });

  test('says one thing of a file that is cut short', async () => {
    const cut = save('cut.xml', readFileSync(fixture('pytest.xml')).subarray(0, 700));
    const { code, stdout } = await server.cli('import', cut);
    expect([code, stdout.trim().split('\n')]).toEqual([
      1,
      [
        expect.stringMatching(/cut\.xml cannot be read as/),
        expect.stringMatching(/^Read 1 file/),
        `Stored in the server at ${server.url}.`,
      ],
    ]);
  });
});

describe('compare', () => {
  test('imports two files, and pairs their tasks', async () => {
    const [before, after] = [aTable('before.csv', ones(10, 40)), aTable('after.csv', ones(30, 40))];
    const { effects } = await json('compare', before, after);
    expect(effects).toMatchObject([
      { pairedTasks: 40, delta: 0.5, conclusion: 'HIGHER', gained: { count: 20 }, lost: { count: 0 } },
    ]);
    expect((await json('compare', after, before)).effects).toMatchObject([{ delta: -0.5, conclusion: 'LOWER' }]);
  });

  test('takes releases, evaluations and two subjects of one file alike', async () => {
    await run('c1', 'cv1', ones(5, 20));
    await run('c2', 'cv2', ones(6, 20));
    const rows = [5, 6].flatMap((count) => ones(count, 20).map((score, i) => `t${i},m${count},${score}`));
    const both = save('both.csv', ['id,subject,pass', ...rows].join('\n'));
    const named = [
      '--control-subject',
      'm5',
      '--treatment-subject',
      'm6',
      '--column',
      'task=id',
      '--column',
      'score=pass',
    ];
    const [expected] = (await json('compare', 'cv1', 'cv2')).effects;
    expect(expected).toMatchObject({ conclusion: 'UNDECIDED', tasksNeeded: expect.any(Number) });
    for (const sides of [
      ['c1', 'release/cv2'],
      [both, both, ...named],
    ])
      expect((await json('compare', ...sides)).effects).toMatchObject([
        { delta: expected.delta, interval: expected.interval },
      ]);
  });

  test('gives the bounds of a side with errors', async () => {
    const errored = save('errored.csv', 'task,score,error\nt0,1,\nt1,,timeout\n');
    const { stdout } = await server.cli('compare', aTable('plain.csv', [0, 1, 1]), errored);
    expect(stdout).toContain("all of the treatment's tasks: 0.5 to 1 (1 missing)");
  });

  test("keeps a task's name as text in Markdown", async () => {
    const [before, after] = [0, 1].map((score) => save(`m${score}.csv`, `task,score\n@team <b>|[a](b),${score}\n`));
    const { stdout } = await server.cli('compare', before, after, '--markdown');
    expect(stdout).toContain('`@team` \\<b\\>\\|\\[a\\](b)');
  });

  test('refuses what it cannot compare, and says why', async () => {
    const good = aTable('good.csv', [1, 0]);
    for (const [args, message] of [
      [[good, 'nowhere.csv'], /"nowhere.csv" is no evaluation/],
      [[good, save('odd.csv', 'id,reward\na,1\n')], /--column task=id[^]*gave no trials/],
      [[good, good, '--score', 'typo'], /No trial has the score "typo"/],
    ]) {
      expect(await server.cli('compare', ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    }
  });

  test('does not guess between a folder and a release of one name', async () => {
    await run('twin-run', 'twin', [1]);
    mkdirSync(join(store.folder, 'twin'));
    aTable('twin/a.csv', [0]);
    const { code, stderr } = await runCli(['compare', 'twin', 'twin-run', '--url', server.url], { cwd: store.folder });
    expect([code, stderr]).toEqual([2, expect.stringContaining('Write ./twin or release/twin')]);
  });
});

describe('gate', () => {
  test.each([
    ['PASS', ones(36, 40), 0],
    ['UNDECIDED', ones(22, 40), 1],
    ['FAIL', ones(4, 40), 1],
  ])('with a check that is %s', async (value, scores, exit) => {
    await server.send(aProfile(value, AT_LEAST_HALF));
    await run(`run-${value}`, value, scores);
    const junit = join(store.folder, `${value}.xml`);
    const { code, stdout } = await server.cli('gate', value, '--junit', junit);
    expect([code, stdout]).toEqual([exit, expect.stringContaining(value)]);
    const failures = elementsOf(readFileSync(junit, 'utf8')).filter(({ tag }) => tag === 'failure');
    expect(failures.length > 0).toBe(exit === 1);
  });

  test('stays closed with trials and no check, and with a check and no trials', async () => {
    await run('unchecked-run', 'unchecked', ones(40));
    await server.send(aProfile('untried', AT_LEAST_HALF));
    for (const release of ['unchecked', 'untried']) expect((await gate(release)).open).toBe(false);
  });

  test.each([
    ['empty', () => save('empty.xml', '<testsuites tests="0"></testsuites>')],
    ['damaged', () => save('damaged.eval', readFileSync(fixture('inspect-sums.eval')).subarray(0, 900))],
  ])('closes when a newer file is %s, and opens when that is retracted', async (release, file) => {
    await server.send(aProfile(release, AT_LEAST_HALF));
    await run(`${release}-good`, release, ones(40));
    expect((await gate(release)).open).toBe(true);
    await server.cli('import', file(), '--release', release, '--evaluation', `${release}-bad`);
    expect((await gate(release)).open).toBe(false);
    await server.cli('retract', '--evaluation', `${release}-bad`, '--reason', 'A broken job.');
    expect((await gate(release)).open).toBe(true);
  });

  test('waits for the record that ends an evaluation', async () => {
    await server.send(aProfile('arriving', AT_LEAST_HALF));
    await server.send(trialsOf(ones(40)), 'evaluation=arriving&release=arriving');
    expect((await gate('arriving')).open).toBe(false);
    await server.send(aClosing(), 'evaluation=arriving&release=arriving');
    expect((await gate('arriving')).open).toBe(true);
  });

  test('closes when a rerun under the same id fails, until one of the two is chosen', async () => {
    await server.send(aProfile('rerun', { score: 'pass', allPass: true }));
    await run('rerun', 'rerun', [1, 1]);
    expect(await server.send(aTrial('t1', 0), 'evaluation=rerun&release=rerun')).toMatchObject({ conflicts: 1 });
    expect((await server.cli('gate', 'rerun')).stdout).toContain('CONFLICT');
    expect((await gate('rerun')).open).toBe(false);
  });

  test('a failed check and a task that no longer passes are findings, until a later run passes', async () => {
    const statuses = async () =>
      (await server.ask('{ findings(release: "found", source: TRIALS) { nodes { rule status } } }')).findings.nodes;
    await server.send(aProfile('found', { score: 'pass', allPass: true }));
    await run('found-1', 'found', [1, 1], { at: '2026-01-01T00:00:00Z' });
    await run('found-2', 'found', [1, 0], { at: '2026-01-02T00:00:00Z' });
    const all = (status) =>
      expect.arrayContaining(['CHECK_FAILED', 'TASK_REGRESSED'].map((rule) => ({ rule, status })));
    expect(await statuses()).toEqual(all('OPEN'));
    await run('found-3', 'found', [1, 1], { at: '2026-01-03T00:00:00Z' });
    expect(await statuses()).toEqual(all('RESOLVED'));
  });
});

describe('a bundle', () => {
  const CHECKS = `{ release(id: "b2") { checks { value figure range { low high } message evaluationId caveats { code } } }
    evaluation(id: "b2-run") { caveats { code message }
      cells { tasks errored scores { mean standardError interval { low high } bounds { low high } passRates { k any all } } } } }`;
  const pathOf = (files, end) => Object.keys(files).find((path) => path.includes('b2') && path.endsWith(end));
  let bundle;

  beforeAll(async () => {
    await server.send(aProfile('b2', AT_LEAST_HALF, { score: 'pass', notBelow: { release: 'b1', by: 0.05 } }));
    await run('b1-run', 'b1', ones(15, 40));
    await run('b2-run', 'b2', [...ones(36, 38), [1, 'error'], [0, 1]], { at: '2026-02-01T00:00:00Z' });
    await run('b2-bad', 'b2', ones(1, 40), { at: '2026-02-02T00:00:00Z' });
    await server.cli('retract', '--evaluation', 'b2-bad', '--reason', 'Wrong build.');
    bundle = await exportOf(server, 'release: "b2"');
  });

  test("holds GraphQL's figures, caveats and checks", async () => {
    const { files } = bundle;
    const { release, evaluation } = await server.ask(CHECKS);
    expect(release.checks.map(({ value }) => value)).toEqual(['PASS', 'PASS']);
    expect(JSON.parse(files[pathOf(files, '/checks.json')]).checks).toMatchObject(release.checks);
    expect(JSON.parse(files[pathOf(files, 'run/evaluation.json')])).toMatchObject(evaluation);
  });

  test('verifies, and shows what a retraction did to the checks', async () => {
    const { code, stdout } = await verify(bundle.zip);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Wrong build[^]*2 PASS\. Without it: 2 FAIL/)]);
  });

  test.each([
    ['run/evaluation.json', /"mean": 0\.9/, '"mean": 0.99'],
    ['run/scores.csv', /0\.9/, '0.99'],
    ['/checks.json', /"PASS"/, '"FAIL"'],
  ])('fails if the operator changes %s and signs again', async (end, from, to) => {
    const path = pathOf(bundle.files, end);
    const changed = { ...bundle.files, [path]: bundle.files[path].replace(from, to) };
    expect((await verifyFiles(signedAgain(changed, keyFile), keys)).figures).toMatchObject({ code: 'FIGURE_DIFFERS' });
  });

  test('of everything verifies when redacted', async () => {
    const { files } = await exportOf(server, 'all: true, redact: true');
    expect(await verifyFiles(files, keys)).toMatchObject({ ok: true });
  });
});

describe('verify --source', () => {
  let logs;
  const sourcesOf = async (args) => {
    const { code, stdout } = await verify((await exportOf(server, args)).zip, '--source', logs, '--json');
    const { ok, sources } = JSON.parse(stdout);
    expect(ok).toBe(code === 0);
    return [code, ...new Set(sources.flatMap(({ value, required }) => (required ? value : [])))];
  };

  beforeAll(async () => {
    logs = join(store.folder, 'logs');
    mkdirSync(logs);
    for (const name of ['inspect-sums.eval', 'promptfoo.json', 'pytest.xml'])
      copyFileSync(fixture(name), join(logs, name));
    await server.cli('import', logs, '--release', 'sourced');
    const table = save('logs/own.csv', 'id;reward\na;0,5\nb;1\n');
    await server.cli(
      'import',
      table,
      '--release',
      'sourced',
      '--suite',
      's',
      '--column',
      'task=id',
      '--column',
      'score=reward',
    );
  });

  test('confirms each evaluation from its files, whatever they are now called, and needs none of an earlier release', async () => {
    renameSync(join(logs, 'promptfoo.json'), join(logs, 'moved.json'));
    expect(await sourcesOf('release: "sourced"')).toEqual([0, 'SAME']);
  });

  test('fails for a trial that no file gives', async () => {
    await server.cli('import', aTable('logs/padded.csv', [0, 0]), '--evaluation', 'padded');
    await server.send(aTrial('extra', 1), 'evaluation=padded');
    expect(await sourcesOf('evaluation: "padded"')).toEqual([1, 'DIFFERS']);
  });

  test('fails for records that claim a file and leave out its failures', async () => {
    const path = aTable('logs/claimed.csv', [1, 0, 0]);
    await server.cli('import', path, '--evaluation', 'honest');
    const { sources } = await json('evaluations', 'honest');
    const closing = aClosing({ sources: sources.map(({ file, sha256 }) => ({ file, sha256 })) });
    await server.send([aTrial('t0', null, { scores: { score: 1 } }), closing], 'evaluation=claimed');
    expect(await sourcesOf('evaluation: "honest"')).toEqual([0, 'SAME']);
    expect(await sourcesOf('evaluation: "claimed"')).toEqual([1, 'DIFFERS']);
  });

  test('confirms nothing from a file that was changed, or from records alone', async () => {
    await server.cli('import', aTable('logs/edited.csv', [1, 1, 0, 1]), '--evaluation', 'edited');
    aTable('logs/edited.csv', [1, 1, 1, 1]);
    expect(await sourcesOf('evaluation: "edited"')).toEqual([1, 'FILE_MISSING']);
    expect(await sourcesOf('evaluation: "b1-run"')).toEqual([1, 'NO_SOURCE']);
  });
});
