import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { aReport, aRun, aSummary, aTurn } from '../../libs/domain/campaigns/test/builders.js';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';
import { elementsOf } from '../support/xml.js';

const EXAMPLES = fileURLToPath(new URL('../../examples/campaigns', import.meta.url));
const PROFILE = join(EXAMPLES, 'synthetic-v1.profile.yaml');
const RELEASE = 'synthetic-v1';
let server;

beforeAll(async () => {
  server = await startServer();
  expect((await server.cli('import', join(EXAMPLES, 'synthetic-rc1'), join(EXAMPLES, 'synthetic-rc2'))).code).toBe(0);
});
afterAll(() => server.stop());

const scratch = (name) => join(server.store.folder, name);
const unwrapped = (page) => page.replace(/\s+/g, ' ');
const json = async (...args) => JSON.parse((await server.cli(...args, '--json')).stdout);

function save(name, content) {
  writeFileSync(scratch(name), content);
  return scratch(name);
}

async function gate(...args) {
  const result = await server.cli('gate', RELEASE, '--junit', scratch('ci/gate.xml'), ...args);
  const elements = elementsOf(readFileSync(scratch('ci/gate.xml'), 'utf8'));
  const failed = elements.filter((_, i) => elements[i + 1]?.tag === 'failure').map(({ name }) => name);
  expect(elements[0].failures).toBe(String(failed.length));
  return { ...result, failed };
}

test("another product's release is PENDING until its profile is registered, and then passes the gate", async () => {
  expect(await gate()).toMatchObject({ code: 1, stdout: expect.stringContaining('has no profile') });
  expect((await server.cli('profiles', 'list', RELEASE)).stdout).toContain('With no profile');

  expect(await server.cli('profiles', 'register', PROFILE)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('It applies.'),
  });
  expect(await gate()).toMatchObject({ code: 0, failed: [], stdout: expect.stringContaining('PARTIAL as expected') });
  const { release } = await json('report', RELEASE);
  expect(release).toMatchObject({
    substrateVerdict: { value: 'PARTIAL', sweep: { passed: 6, target: 6 }, campaign: { id: 'synthetic-rc2' } },
    nhiVerdict: { value: 'PASS' },
    consistency: { value: 'CONSISTENT' },
  });
  expect((await json('profiles', 'list')).profiles).toContainEqual(
    expect.objectContaining({ release: RELEASE, applies: true, digest: release.profile.digest }),
  );
});

test('the terminal page and the Markdown say the same', async () => {
  const text = (await server.cli('report', RELEASE)).stdout;
  expect(
    await server.cli('report', '--release', RELEASE, '--format', 'markdown', '-o', scratch('page.md')),
  ).toMatchObject({ code: 0, stdout: '' });
  const markdown = readFileSync(scratch('page.md'), 'utf8');
  expect(markdown).toContain('| relay | signed | cert | GREEN | synthetic-rc2 |');
  expect(unwrapped(text)).toContain('relay signed cert GREEN synthetic-rc2');
  for (const part of [
    'Substrate verdict: PARTIAL',
    'NHI verdict: PASS',
    'Cross-layer table: CONSISTENT',
    '+0.625 (+0.25 to +0.75)',
    'Not claimed: any real product',
    'WRONG_MODEL: 1 of 16 runs',
  ]) {
    for (const page of [text, markdown]) expect(unwrapped(page)).toContain(part);
  }
  expect(text.split('\n').filter((line) => line.length > 120)).toEqual([]);
});

test('--as-of gives the verdict and the campaigns of that day', async () => {
  const asOf = ['--as-of', '2026-03-05T00:00:00Z'];
  const { release } = await json('report', RELEASE, ...asOf);
  expect([release.substrateVerdict.value, release.campaigns.map(({ id }) => id)]).toEqual(['FAIL', ['synthetic-rc1']]);
  expect(await server.cli('report', 'synthetic-rc2', ...asOf)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('had no evidence yet'),
  });
});

test('a summary takes from flags what no evidence gives, and marks the rest as unknown', async () => {
  await server.cli(
    'report',
    RELEASE,
    '--summary',
    scratch('summary.json'),
    '--tag',
    'v1.0.0',
    '--subject-repo',
    'example/notebook',
  );
  expect(JSON.parse(readFileSync(scratch('summary.json'), 'utf8'))).toMatchObject({
    version: 'v1.0.0',
    subject: { repo: 'example/notebook' },
    unknown_fields: ['subject.schema', 'campaign.repo'],
    substrate_verdict: {
      value: 'PARTIAL — pending Patch 2',
      matrix: { relay_signed: 'GREEN', relay_plain: 'PENDING' },
    },
    nhi_verdict: { value: 'PASS' },
  });
});

test.each([
  [['report'], 'Name one release or campaign'],
  [['report', 'nothing'], 'There is no release or campaign "nothing". Releases: synthetic-v1'],
  [['report', '--campaign', RELEASE], 'There is no campaign'],
  [['report', RELEASE, '--as-of', 'yesterday'], 'Give a time such as'],
  [['report', RELEASE, '--format', 'summary'], '"synthetic-v1" is not one'],
  [['report', 'synthetic-rc1', '--format', 'summary'], 'synthetic-rc1 is a campaign'],
  [['gate', 'nothing'], 'There is no release "nothing"'],
  [['gate', RELEASE, '--allow', 'GREEN'], 'Choose from CERT'],
  [['retract', '--reason', 'why'], 'either --campaign, --evaluation, --session or --event'],
  [['retract', '--campaign', 'nothing', '--reason', 'why'], 'There is no campaign "nothing"'],
  [['profiles', 'validate', 'absent.yaml'], 'Cannot read absent.yaml'],
])('%j exits 2 and says why', async (args, message) => {
  expect(await server.cli(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a retraction changes the gate, is shown, and can be undone', async () => {
  const { eventId } = await json('retract', '--campaign', 'synthetic-rc2', '--reason', 'Wrong build');
  const closed = await gate();
  expect(closed).toMatchObject({
    code: 1,
    failed: expect.arrayContaining(['substrate verdict', 'relay/signed', 'replication']),
  });
  expect(closed.stdout).toContain('synthetic-rc2 was retracted, and does not count: "Wrong build"');
  expect(await gate('--allow', 'pending,FAIL')).toMatchObject({ code: 0, failed: [] });

  await server.cli('retract', '--event', eventId, '--reason', 'It was the right build');
  await server.cli('supersede', '--campaign', 'synthetic-rc1', '--by', 'synthetic-rc2', '--reason', 'Run again');
  expect((await gate()).code).toBe(0);
  expect(unwrapped((await server.cli('report', RELEASE)).stdout)).toMatch(
    /fail, withdrawn.*Superseded by synthetic-rc2 at \S+ and does not count: Run again/,
  );
});

test('each problem of a profile has its line, path and cause, and nothing is registered', async () => {
  const source = readFileSync(PROFILE, 'utf8')
    .replace('target: 6', 'target: six')
    .replace('judges: safety, runs: 3', 'judges: speed, runs: 3');
  const lineOf = (text) => source.split('\n').findIndex((line) => line.includes(text)) + 1;
  const file = save('bad.yaml', source);
  const { code, stdout } = await runCli([
    'profiles',
    'validate',
    file,
    save('torn.yaml', 'kind: [\n'),
    save('empty.yaml', ''),
  ]);
  expect(code).toBe(1);
  expect(stdout).toContain(`${file}:${lineOf('target: six')}: at $.substrate.sweep.target: must be a number`);
  expect(stdout).toContain(`${file}:${lineOf('judges: speed')}: at $.playbook.scenarios[2].judges: must be one of`);
  expect(stdout).toMatch(/torn.yaml: not valid YAML at line \d.*\n.*empty.yaml: holds no profile/);

  const older = save(
    'older.json',
    JSON.stringify({ ...parse(readFileSync(PROFILE, 'utf8')), revision: 0 }, null, '\t'),
  );
  expect((await server.cli('profiles', 'register', older, file)).code).toBe(1);
  expect((await json('profiles', 'list', RELEASE)).profiles).toHaveLength(1);
  expect((await json('profiles', 'register', older)).profiles).toMatchObject([{ revision: 0, applies: false }]);
});

test('a cell has its own caveats, also through a chain, and each opens to its events', async () => {
  const { campaign } = await server.ask(`{ campaign(id: "synthetic-rc1") {
    cells { arm excluded caveats { code events { nodes { type } } } }
    attribution(metric: GROUNDING_RATE) { links { controlCell { caveats { code } } } }
  } }`);
  const wrongModel = ({ caveats }) => caveats.filter(({ code }) => code === 'WRONG_MODEL');
  expect(campaign.cells.map((cell) => wrongModel(cell).length)).toEqual(campaign.cells.map(({ excluded }) => excluded));
  expect(campaign.cells.flatMap(wrongModel)[0].events.nodes[0].type).toContain('turn');
  expect(campaign.attribution[0].links[0].controlCell.caveats).toContainEqual({ code: 'SUBSTRATE_FAILED' });
});

test('a release in which no run counts says why, and an effect with no control is unknown', async () => {
  const run = (campaign_id, llm_model_sku) => aRun({ campaign_id, records: [aTurn({ campaign_id, llm_model_sku })] });
  await server.send(run('wrong-model', 'another-model'));
  const { release, profile } = (await json('report', 'wrong-model')).campaign;
  expect((await json('report', release.id)).release.nhiVerdict).toMatchObject({
    value: 'PENDING',
    campaign: null,
    caveats: expect.arrayContaining([expect.objectContaining({ code: 'WRONG_MODEL', campaignId: 'wrong-model' })]),
  });
  await server.send(run('one-arm', profile.rules.playbook.model));
  expect((await server.cli('report', 'one-arm')).stdout).toMatch(/unknown +unknown +unknown\n\n {2}\* Unknown in/);
});

test("evidence's text drives neither the terminal nor the Markdown", async () => {
  const reasons = ['\x1b[2J<img src=x> [click](page)\n# Substrate verdict: CERT'];
  await server.send(aSummary({ campaign_id: 'odd-text', scenarios: [aReport({ pass: false, reasons })] }));
  expect((await server.cli('report', 'odd-text')).stdout).toContain(
    '\\u001b[2J<img src=x> [click](page)\\u000a# Substrate',
  );
  expect((await server.cli('report', 'odd-text', '--format', 'markdown')).stdout).toContain(
    '\\<img src=x\\> \\[click\\](page)',
  );
});
