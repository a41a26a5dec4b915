import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRouting } from '#lib/trackers';
import { withoutRow } from '../../../test/support/manual.js';
import { TRACKER_KINDS } from '../src/kinds.js';
import { contentOf } from '../src/sync/content.js';

const folder = mkdtempSync(join(tmpdir(), 'probative-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text) {
  writeFileSync(join(folder, 'routes.yaml'), text);
  return readRouting(join(folder, 'routes.yaml'), {});
}
const file = (tracker, ...routes) =>
  JSON.stringify({
    trackers: { main: { kind: 'github', secretEnv: 'TOKEN', ...tracker } },
    routes: routes.map((route) => ({ name: 'all', tracker: 'main', project: 'team/product', ...route })),
  });

test('the example is valid', () => {
  const { routes, trackers } = readRouting('examples/trackers.yaml', {});
  expect(trackers.size).toBe(4);
  expect(routes[1]).toMatchObject({ start: '2026-01-01T00:00:00.000Z', to: { parent: '12' }, maxNewPerDay: 10 });
});

test.each([
  [file({ url: 'http://git.example.com' }), 'trackers.main.url: must be an https address'],
  [file({ url: 'https://me:hunter2@git.example.com' }), 'trackers.main.url: must not hold credentials'],
  [file({ url: 'hunter2' }), 'trackers.main.url: must be an address'],
  [file({ kind: 'gitea' }), 'trackers.main.url: missing'],
  [file({ secretEnv: 'ghp_hunter2' }), 'trackers.main.secretEnv: must name an environment variable'],
  [file({ token: 'hunter2' }), 'trackers.main.token: unknown field'],
  [file({ kind: 'jira', url: 'https://jira.example.com' }), 'trackers.main.options.email: missing'],
  [file({}, { tracker: 'constructor' }), 'routes[0].tracker: must be one of: main'],
  [file({}, { project: undefined }), 'routes[0].project: must be OWNER/REPOSITORY'],
  [file({}, { match: { class: 'BUG' } }), 'routes[0].match.class[0]: expected one of'],
  [file({}, { start: '2026-02-30' }), 'routes[0].start: must be a date'],
  [file({}, {}, {}), 'routes[1].name: an earlier route has this name'],
  ['trackers:\n  main: [hunter2\n', 'is not valid YAML'],
])('a fault is named by its place, and no value is quoted: %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).not.toThrow('hunter2');
});

test("an issue's commands give a shell any id as one word", () => {
  const campaignId = `-it's $(echo no) \`echo no\`; "x" *`;
  const latest = { at: null, campaignId, sessionId: null, message: 'It failed.' };
  const finding = { fingerprint: 'f', rule: 'CERT_SCENARIO_FAILED', class: 'NEEDS_REVIEW', subject: {}, latest };
  const { text } = contentOf(finding, 0, undefined).blocks.find(({ kind }) => kind === 'code');
  const words = execFileSync('sh', ['-c', `probative() { printf '%s\\n' "$@"; }\n${text}`], { encoding: 'utf8' });
  expect(words.split('\n')).toContain(`--campaign=${campaignId}`);
});

test('every kind of tracker has a row in docs/findings.md', () => {
  expect(withoutRow('findings.md', Object.keys(TRACKER_KINDS))).toEqual([]);
});
