import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtInPolicy, namedPolicy } from '#lib/domain/policy';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CSV = join(ROOT, 'examples/calls/csv');
const TOKEN = { TWILIO_AUTH_TOKEN: 'a-token-for-this-test' };
const mild = {
  ...builtInPolicy,
  name: 'mild',
  severities: { ...builtInPolicy.severities, disclosure_missing: 'minor' },
};
let server;

beforeAll(async () => {
  server = await startServer({ env: TOKEN });
  await server.send(mild);
});
afterAll(() => server.stop());

function save(name, content) {
  writeFileSync(join(server.store.folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(server.store.folder, name);
}

async function measure(...args) {
  const { code, stdout, stderr } = await runCli([...args, '--json', '--url', server.url], { env: TOKEN });
  return { code, stderr, ...JSON.parse(stdout || '{}') };
}

const LIST = `query ($population: Population) { measurements(population: $population) { nodes {
  command policy { name digest } conformance { passed failed } distribution { flagged { count of } }
  scores { controls { control detections { count of } } }
} } }`;
const listed = async (population) => (await server.ask(LIST, { population })).measurements.nodes;

test('a suite goes through the signed voice route, twice, and under a named policy', async () => {
  const post = (body) => ({
    method: 'POST',
    path: '/voice/process',
    content_type: 'application/x-www-form-urlencoded',
    body,
  });
  const suite = save('suite.yaml', [
    {
      test_id: 'silence',
      nhid_test_ref: 'EDGE',
      http_request: post({ CallSid: 'CA1' }),
      expected_event_written: true,
      expected_policy_action: 'DISCLOSE_IDENTITY',
      expected_violations: [{ rule_id: 'IDG-01', severity: 'critical' }],
    },
    {
      test_id: 'no-call',
      nhid_test_ref: 'EDGE',
      http_request: post({}),
      expected_http_status_range: [400, 499],
      expected_event_written: false,
      expected_policy_action: null,
    },
  ]);
  expect(await measure('conformance', suite)).toMatchObject({ code: 0, recorded: 'recorded' });
  expect(await measure('conformance', suite)).toMatchObject({ code: 0, recorded: 'duplicate' });
  const other = await measure('conformance', suite, '--policy', 'mild');
  expect([other.code, other.conformance.cases[0].failures]).toEqual([1, ['expected a critical violation of IDG-01']]);
  expect(await listed('CONFORMANCE')).toMatchObject([
    { command: 'probative conformance suite.yaml', conformance: { passed: 2, failed: 0 }, scores: null },
    { policy: { name: 'mild', digest: namedPolicy(mild).digest }, conformance: { passed: 1, failed: 1 } },
  ]);
  expect(await server.cli('conformance', suite)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('answered 403'),
  });
});

test('results are kept by population, once each', async () => {
  expect(await measure('evaluate', CSV, '--no-record')).toMatchObject({ code: 0, recorded: 'no' });
  expect(await listed('LABELLED_TRANSCRIPTS')).toEqual([]);
  expect((await measure('evaluate', CSV)).recorded).toBe('recorded');
  expect((await measure('evaluate', join(CSV, 'turns.csv'), join(CSV, 'conversations.csv'))).recorded).toBe(
    'duplicate',
  );
  await measure('evaluate', save('pilot.json', { id: 'p', turns: [{ speaker: 'agent', text: 'Hello.' }] }));

  const [labelled, ...others] = await listed('LABELLED_TRANSCRIPTS');
  const one = { count: 1, of: 1 };
  expect([labelled.scores.controls.map(({ detections }) => detections), others]).toEqual([
    [one, one, null, one, null],
    [],
  ]);
  expect(await listed('SHADOW_PILOT')).toMatchObject([{ scores: null, distribution: { flagged: one } }]);
  expect(await measure('evaluate', CSV, '--policy', 'nope')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not registered'),
  });
});

test('a measurement whose rate is not its counts is rejected', async () => {
  const { code, stderr, recorded, ...measurement } = await measure('evaluate', CSV, '--no-record');
  measurement.scores.detections.count--;
  expect(await server.send(measurement)).toMatchObject({
    rejected: 1,
    problems: [{ path: expect.stringContaining('scores.detections') }],
  });
});

test('a CSV pair is imported as finished calls, and a bad call does not keep the rest out', async () => {
  expect(await measure('import', CSV)).toMatchObject({ code: 0, files: 2, accepted: 7 });
  const turns = readFileSync(join(CSV, 'turns.csv'), 'utf8').replace('csv-002,1', 'csv-002,one');
  expect(await measure('import', save('t.txt', turns), join(CSV, 'conversations.csv'))).toMatchObject({
    code: 1,
    duplicates: 5,
    problems: [{ kind: 'rejected', file: expect.stringMatching(/t\.txt$/), line: 5 }],
  });
});

const documented = readFileSync(join(ROOT, 'docs/policy.md'), 'utf8')
  .split('\n')
  .filter((line) => line.startsWith('| `examples/'));

test.each(
  documented.map((line) =>
    line
      .split('|')
      .slice(1, -2)
      .map((cell) => cell.trim()),
  ),
)('the documented figures for %s are current', async (file, ...figures) => {
  const { corpus, scores } = await measure('evaluate', join(ROOT, file.replaceAll('`', '')), '--no-record');
  const shares = [
    ...scores.controls.slice(0, 4).map(({ detections }) => detections),
    scores.detections,
    scores.compliantFlagged,
  ];
  expect(figures).toEqual([
    String(corpus.size),
    ...shares.map((share) => (share ? `${share.count} of ${share.of}` : 'not measurable')),
  ]);
});
