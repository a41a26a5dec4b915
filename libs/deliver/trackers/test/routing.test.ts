import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRouting } from '#lib/deliver/trackers';
import { withoutRow } from '../../../../test/support/manual.js';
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

const HOOK = { kind: 'webhook', url: 'https://hooks.example.com' };

const typed = (line) => `trackers:
  main: { kind: github, secretEnv: TOKEN }
routes:
  - name: all
    tracker: main
    project: team/product
    ${line}
`;

test('the example is valid', () => {
  const { routes, trackers } = readRouting('examples/trackers.yaml', {});
  expect(trackers.size).toBe(4);
  expect(routes[1]).toMatchObject({ start: '2026-01-01T00:00:00.000Z', to: { parent: '12' }, maxNewPerDay: 10 });
});

test('a file as people type it gives the same routes as a clean one', () => {
  const untidy = read(
    `\ufeffTrackers:
  Prüfstand: { Kind: GitHub, secret_env: $TOKEN, timeoutMs: "15,000", url: , options: }
  Jira:
    kind: JIRA
    url: https://jira.example.com
    secretEnv: TOKEN
    options: { Email: a@example.com, issue-type: 10013, transitions: { not_planned: 21 } }
routes:
  - &first
    name: ${'Größere Mängel'.normalize('NFD')}
    tracker: prüfstand
    project: "team/product "
    match: { class: harness-defect, severity: "High, highest", rule: Cert scenario failed }
    labels: bug, needs review
    parent: "#12"
    milestone: # none yet
    max_new_per_day: "10"
  - { <<: *first, name: 缺陷, tracker: jira, project: qa }
`.replaceAll('\n', '\r\n'),
  );
  const first = {
    name: 'Größere Mängel',
    tracker: 'Prüfstand',
    match: { class: ['HARNESS_DEFECT'], severity: ['HIGH', 'HIGHEST'], rule: ['CERT_SCENARIO_FAILED'] },
    to: { project: 'team/product', labels: ['bug', 'needs review'], parent: '#12' },
    start: null,
    maxNewPerDay: 10,
    announceCalls: false,
  };
  expect(untidy.routes).toEqual([
    first,
    { ...first, name: '缺陷', tracker: 'Jira', to: { ...first.to, project: 'QA' } },
  ]);
  expect(untidy.trackers.get('Prüfstand').timeoutMs).toBe(15_000);
});

test.each([
  ['match: { release: [1.10, 007, true] }', { match: { release: ['1.10', '007', 'true'] } }],
  ['match:\n      release: v1, v2', { match: { release: ['v1, v2', 'v1', 'v2'] } }],
  ['parent:\u00a012\r    milestone: next', { to: { parent: '12', milestone: 'next' } }],
  ['parent: 12.0', { to: { parent: '12' } }],
  ['milestone: 2.0', { to: { milestone: '2.0' } }],
  ['labels: [2026]', { to: { labels: ['2026'] } }],
  ...['2026/5/13', '13.05.2026', 'May 13, 2026', '20260513', '2026-05-13 02:00 +02:00', '1778630400'].map((day) => [
    `start: ${day}`,
    { start: '2026-05-13T00:00:00.000Z' },
  ]),
])('%s', (line, route) => {
  expect(read(typed(line)).routes).toMatchObject([route]);
});

test.each([
  [file({ url: 'http://git.example.com' }), 'trackers.main.url: must be an https address'],
  [file({ url: 'https://me:hunter2@git.example.com' }), 'trackers.main.url: must not hold credentials'],
  [file({ url: 'hunter2' }), 'trackers.main.url: must be an address'],
  [file({ kind: 'gitea' }), 'trackers.main.url: missing'],
  [file({ secretEnv: 'ghp_hunter2' }), 'trackers.main.secretEnv: must name an environment variable'],
  [file({ token: 'hunter2' }), 'trackers.main.token: unknown field'],
  [file({ kind: 'jira', url: 'https://jira.example.com' }), 'trackers.main.options.email: is missing'],
  [file({}, { tracker: 'constructor' }), 'routes[0].tracker: must be one of: main'],
  [file({}, { project: undefined }), 'routes[0].project: must be OWNER/REPOSITORY'],
  [file({}, { match: { class: 'BUG' } }), 'routes[0].match.class[0]: must be one of'],
  [file({}, { start: '2026-02-30' }), 'routes[0].start: must be a date'],
  [file({}, { start: '03/05/2026' }), 'routes[0].start: could be 2026-05-03 or 2026-03-05'],
  [file({}, { maxNewPerDay: '1.000' }), 'routes[0].maxNewPerDay: could be thousands or a fraction'],
  [file({}, { maxNewPerDay: '' }), 'routes[0].maxNewPerDay: must be a whole number'],
  [file({}, { maxNewPerDay: 2.5 }), 'routes[0].maxNewPerDay: must be a whole number'],
  [file({}, { maxNewPerDay: 1, max_new_per_day: 9 }), 'routes[0].max_new_per_day: unknown field'],
  [file({}, { match: { release: null } }), 'routes[0].match.release: must be one value or a list'],
  [file({}, { match: { class: [] } }), 'routes[0].match.class: must be one value or a list'],
  [file({}, { announceCalls: true }), 'routes[0].announceCalls: only a webhook is told of each call'],
  [file(HOOK, { announceCalls: 'hunter2' }), 'routes[0].announceCalls: must be one of'],
  ...[{ release: 'v1' }, { severity: 'HIGHEST' }, { rule: 'MAJOR_VIOLATION', severity: 'HIGH' }].map((match) => [
    file(HOOK, { announceCalls: true, match }),
    'routes[0].match: no call can match',
  ]),
  ['# nothing yet\n', 'it is empty'],
  [typed('parent: #12'), 'line 7 has no value, since # starts a comment'],
  [Buffer.from(typed('labels: Prüfung'), 'latin1'), 'it is not UTF-8'],
  [file({}, {}, {}), 'routes[1].name: an earlier route has this name'],
  ['trackers:\n  main: [hunter2\n', 'is not valid YAML'],
])('a fault is named by its place, and no value is quoted: %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).not.toThrow('hunter2');
});

test('a route announces calls only if it asks to', () => {
  const asks = (route) => read(file(HOOK, route)).routes[0].announceCalls;
  expect([{}, { announceCalls: false }, { announceCalls: 'No' }].map(asks)).toEqual([false, false, false]);
  expect([{ announceCalls: true }, { announce_calls: 'Yes', match: { class: 'wont-fix' } }].map(asks)).toEqual([
    true,
    true,
  ]);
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
