import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { aReport, aRun, aSummary, aTurn } from '../../libs/campaigns/test/builders.js';
import { startServer } from '../support/server.js';

const RELEASE = 'books-3.1';
let server;

beforeAll(async () => {
  server = await startServer();
  const matrix = [
    { framework: 'clerk', transport: 'grpc', role: 'CERT' },
    { framework: 'clerk', transport: 'rest' },
  ];
  await server.send({
    kind: 'probative.profile',
    release: RELEASE,
    revision: 1,
    substrate: { matrix, required: ['reconcile'] },
  });
});
afterAll(() => server.stop());

const report = (fields) => aReport({ scenario: 'reconcile', agent_group: 'clerk', tls_mode: 'grpc', ...fields });
const day = (n) => `2026-01-0${n}T00:00:00Z`;
const finish = (campaign_id, completed_at, fields) =>
  server.send(
    aSummary({
      campaign_id,
      completed_at,
      agent_group: 'clerk',
      ai_memory_git_ref: RELEASE,
      scenarios: [report(fields)],
    }),
  );

async function gate(...args) {
  const file = join(server.store.folder, 'gate.xml');
  return { ...(await server.cli('gate', RELEASE, '--junit', file, ...args)), xml: readFileSync(file, 'utf8') };
}

test("a closed gate gives the harness's reasons in every red cell, and what to do", async () => {
  await finish('cert-1', day(2), { pass: false, reasons: ['Off by a cent', '3 rows unmatched'] });
  await finish('rest-1', day(2), { tls_mode: 'rest', pass: false, reasons: ['Timed out'] });
  const { code, stdout, xml } = await gate();
  expect(code).toBe(1);
  expect(stdout).toContain('clerk/grpc, in cert-1:\n  * reconcile is FAILED: Off by a cent; 3 rows unmatched');
  expect(stdout).toContain('clerk/rest, in rest-1:\n  * reconcile is FAILED: Timed out');
  expect(stdout).toContain('What to do:\n  * Fix what failed');
  expect(stdout).not.toContain('Warning');
  expect(xml).toContain('RED in rest-1. reconcile is FAILED: Timed out');
});

test("a release's page does not deny the published files that it counts", async () => {
  const { stdout } = await server.cli('report', RELEASE);
  expect(stdout).toContain('disagree with the evidence: 2 of 2');
  expect(stdout).toContain('No summary of the release is stored.');
});

test('a conflict says what a rerun or a repeated turn id needs', async () => {
  const { problems } = await finish('cert-1', day(3));
  expect(problems.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringContaining('a new campaign_id')));
  await server.send(aTurn({ turn_id: 'turn-1' }));
  expect((await server.send(aTurn({ turn_id: 'turn-1', run_index: 2 }))).problems[0].message).toContain(
    'unique in the whole campaign',
  );
});

test('a gate that an earlier campaign opens names the later ones that do not count', async () => {
  await finish('cert-2', day(3));
  await finish('rest-2', day(3), { tls_mode: 'rest' });
  await finish('old-typo', day(1), { tls_mode: 'gRPC' });
  await finish('typo', day(4), { tls_mode: 'gRPC', pass: false });
  await finish('withdrawn', day(4), { tls_mode: 'gRPC' });
  await server.ask('mutation { retract(campaign: "withdrawn", reason: "A typo") { reason } }');
  await finish('undated', 'last night', { pass: false });
  await server.send(report({ campaign_id: 'crashed', pass: false }));
  const playbookOnly = { campaign_id: 'playbook-only', release: RELEASE };
  await server.send(aRun({ ...playbookOnly, records: [aTurn(playbookOnly)] }));

  const { code, stdout, xml } = await gate();
  expect(code).toBe(0);
  expect(stdout).toContain('It comes from cert-2.');
  expect(stdout).not.toContain('What to do');
  for (const text of [stdout, xml]) {
    const named = new Set([...text.matchAll(/Campaign (\S+) does not count/g)].map(([, id]) => id));
    expect([...named].sort()).toEqual(['crashed', 'typo', 'undated']);
    expect(text).toContain('crashed does not count. It has no a2a-summary.json');
    expect(text).toContain('is clerk/gRPC, and the matrix has clerk/grpc, clerk/rest.');
    expect(text).toContain('undated does not count. Its completed_at is not a time');
  }
  expect(xml).not.toContain('<failure');
});

test('--campaign closes the gate unless that campaign decides a cell, whatever is allowed', async () => {
  expect((await gate('--campaign', 'rest-2')).code).toBe(0);
  expect(await gate('--campaign', 'crashed', '--allow', 'CERT')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('crashed is not the latest finished campaign of any cell'),
    xml: expect.stringContaining('<failure'),
  });
});
