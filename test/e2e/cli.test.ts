import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { aReport, aRun, aSummary, aTurn, runFileName } from '../../libs/domain/campaigns/test/builders.js';
import { runCli } from '../support/cli.js';
import { ndjson } from '../support/ndjson.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
let server;

beforeAll(async () => {
  server = await startServer({ args: ['--demo'] });
});
afterAll(() => server.stop());

function save(name, content) {
  const path = join(server.store.folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

test('the compiled command runs by itself', () => {
  const { bin, version } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
  expect(execFileSync(inProject(bin.probative), ['--version'], { encoding: 'utf8' })).toBe(`${version}\n`);
});

test('import reads a campaign folder, lists what it skipped, and exits 0', async () => {
  const run = aRun({ campaign_id: 'nightly' });
  save(`runs/nightly/${runFileName(run)}`, run);
  save('runs/nightly/a2a-summary.json', aSummary({ campaign_id: 'nightly', scenarios: [aReport()] }));
  save('runs/nightly/scenario-1.json', aReport());
  save('runs/nightly/scenario-2.json', '');
  const log = save('runs/nightly/harness.log', 'started');

  const text = await server.cli('import', dirname(dirname(log)));
  expect(text).toMatchObject({ code: 0, stderr: '' });
  expect(text.stdout).toContain(log);
  expect(text.stdout).toContain('Read 4 files: 6 events accepted, 1 duplicate, 0 conflicts, 0 rejected.');
  const json = await server.cli('import', dirname(log), '--json');
  expect(JSON.parse(json.stdout)).toMatchObject({ files: 4, accepted: 0, duplicates: 7, skipped: [{ file: log }] });
});

test('a rejection or a conflict exits 1 and names its place', async () => {
  const turn = (fields) => aTurn({ campaign_id: 'faulty', ...fields });
  const rejected = await server.cli('import', save('bad.ndjson', ndjson([turn(), turn({ number: 2, refusals: 7 })])));
  expect(rejected).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('bad.ndjson:2: rejected at $.refusals: '),
  });
  const input = ndjson([turn({ self_confidence: 1 })]);
  const conflicted = await runCli(['import', '-', '--url', server.url], { input });
  expect(conflicted).toMatchObject({ code: 1, stdout: expect.stringContaining('stdin:1: conflict') });
});

test.each([
  ['a missing file', ['import', 'no-such-file.json'], /no-such-file\.json/],
  ['an unknown option', ['import', '--fast', '.'], /--fast/],
  ['a malformed document', ['query', '{ campaigns {'], /Syntax Error/],
  ['an unknown field', ['query', '{ nothing }'], /nothing/],
  ['an undeclared variable', ['query', '{ ledger { origin } }', '--var', 'id=1'], /--var id=1/],
  ['a command that needs the store itself', ['migrate'], /--url/],
])('%s exits 2 with one line', async (_, args, cause) => {
  const { code, stderr } = await server.cli(...args);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(cause);
});

test('rebuild through a running server leaves its answers as they were', async () => {
  const file = save(
    'cells.graphql',
    'query($id: ID!) { campaign(id: $id) { cells { arm n groundingRate { mean } } } }',
  );
  const ask = async () => JSON.parse((await server.cli('query', file, '--var', 'id=synthetic-rc2')).stdout).data;
  const before = await ask();
  expect(before.campaign.cells).toHaveLength(16);
  expect(await server.cli('rebuild')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Rebuilt /) });
  expect(await ask()).toEqual(before);
});

test('two commands at once on a new store both finish, and store each event once', async () => {
  const store = await createStore();
  // A folder that does not exist yet, so that the embedded database is made under contention.
  const env = { ...store.env, PROBATIVE_DATA_DIR: join(store.folder, 'new') };
  const file = save('shared.json', aRun({ campaign_id: 'raced' }));
  const results = await Promise.all([1, 2].map(() => runCli(['import', file, '--json'], { env })));
  await store.remove();
  expect(results).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(results.map(({ stdout }) => JSON.parse(stdout).accepted).sort()).toEqual([0, 3]);
});
