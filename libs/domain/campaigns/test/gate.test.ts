import { campaignDoubts, DOUBT_CODES, gateOf } from '#lib/domain/campaigns';
import { REJECTION } from '#lib/domain/events';
import { aRun } from './builders.js';
import { failing, inFolder, login, releaseAfter, retracting, SHOP, shopProfile, summaryFile } from './imported.js';

const passed = summaryFile('good', 4);
const blockersAfter = async (files, conditions = {}) =>
  gateOf(await releaseAfter([shopProfile(), ...files]), conditions).blockers.map(({ code }) => code);
const cutShort = (file, at) => {
  const text = JSON.stringify(file.content);
  return { ...file, content: text.slice(0, text.indexOf(at)) };
};
const overHttp = ({ content }) => ({ content });
const started = (id) => inFolder(id, 'campaign.meta.json', { ai_memory_git_ref: SHOP, agent_group: 'clerk' });
const lateReport = (id, fields) => inFolder(id, 'scenario-login.json', login(fields));
const AFTER_RECEIPT = '2026-06-01T00:30:00Z';

test.each([
  ['a space and UTC', { completed_at: '2026-05-05 02:00:00 UTC' }],
  ['RFC 2822', { completed_at: 'Tue, 05 May 2026 04:00:00 +0200' }],
  ['Unix milliseconds', { completed_at: 1777946400000 }],
  ['a tag', { ai_memory_git_ref: `refs/tags/${SHOP}` }],
  ['a release branch', { ai_memory_git_ref: ` refs/heads/release/${SHOP}\n` }],
  ['a commit beside the release', { release: SHOP, ai_memory_git_ref: '9fceb02' }],
  ['other letter case', { agent_group: 'Clerk ', report: { tls_mode: 'gRPC' } }],
  [
    "another team's names",
    {
      ai_memory_git_ref: undefined,
      agent_group: undefined,
      release: SHOP,
      framework: 'clerk',
      report: { tls_mode: undefined, transport: 'grpc' },
    },
  ],
  ['the transport in the summary', { transport: 'grpc', report: { tls_mode: undefined } }],
])('a newer campaign written with %s decides its cell', async (_, fields) => {
  expect(await blockersAfter([passed, failing('bad', 5, fields)])).toEqual(['SCENARIO_FAILED']);
  expect(await blockersAfter([failing('bad', 4), summaryFile('fixed', 5, fields)])).toEqual([]);
});

describe.each([
  ['DECLARED_FAILURE', 'the summary says that it failed', [summaryFile('a', 5, { overall_pass: false })]],
  ['DECLARED_FAILURE', 'a sub-case failed', [summaryFile('a', 5, { report: { sub_cases: [{ pass: false }] } })]],
  [
    'UNREAD_RESULT',
    'a report has no result',
    [summaryFile('a', 5, { scenarios: [login(), { scenario: 'pay', ok: 0 }] })],
  ],
  ['UNREAD_RESULT', 'a sub-case has none', [summaryFile('a', 5, { report: { sub_cases: [{ pass: 'no' }] } })]],
  ['CONTESTED', 'a rerun fails under the same id', [failing('good', 5)]],
  ['CONTESTED', 'a file is rejected', [inFolder('good', 'campaign.meta.json', '{')]],
  [
    'FUTURE_TIME',
    'a pass is dated 2062',
    [failing('a', 5), summaryFile('b', 1, { completed_at: '2062-05-04T02:00:00Z' })],
  ],
  ['TIED', 'a failure with a lesser id ended in the same second', [failing('bad', 4)]],
  ['NEWER_EVIDENCE', 'a campaign has not finished', [started('a')]],
  ['NEWER_EVIDENCE', "a failure's time is unreadable", [failing('a', 1, { completed_at: 'last night' })]],
  ['NEWER_EVIDENCE', "a failure's time was never set", [failing('a', 1, { completed_at: '1970-01-01T00:00:00Z' })]],
  ['NEWER_EVIDENCE', 'a failure gives only the same day', [failing('a', 1, { completed_at: '2026-05-04' })]],
  ['NEWER_EVIDENCE', 'a failure has no cell', [failing('a', 5, { report: { tls_mode: 'quic' } })]],
  ['NEWER_EVIDENCE', "a failure's framework is redacted", [failing('a', 5, { agent_group: '***' })]],
  ['NEWER_EVIDENCE', "a failure's framework has a stray mark", [failing('a', 5, { agent_group: 'clerk\u200b.' })]],
  ['NEWER_EVIDENCE', "a failure's release is masked", [failing('a', 5, { ai_memory_git_ref: '[MASKED]' })]],
  ['NEWER_EVIDENCE', 'a failure is dated 1601', [failing('a', 5, { completed_at: '1601-01-01T00:00:00Z' })]],
  [
    'NEWER_EVIDENCE',
    'a summary is cut before its release',
    [{ content: '{"campaign_id": "a", "framework": "clerk", "rel' }],
  ],
  [
    'NEWER_EVIDENCE',
    'a summary with a schema of its own holds NaN',
    [{ content: `{"schema": "v1", "campaign_id": "a", "release": "${SHOP}", "overall_pass": NaN}` }],
  ],
  [
    'NEWER_EVIDENCE',
    'a rerun under an older id dies before its summary',
    [summaryFile('a', 1), lateReport('a', { pass: false })],
  ],
  [
    'NEWER_EVIDENCE',
    'a report of another framework is added to a failure',
    [
      failing('a', 5, { agent_group: null, report: { framework: 'clerk' } }),
      inFolder('a', 'scenario-add.json', { pass: false, framework: 'other' }),
    ],
  ],
  ['NEWER_EVIDENCE', 'a failure names no release', [failing('a', 5, { ai_memory_git_ref: '' })]],
  [
    'NEWER_EVIDENCE',
    'a failure spells the release otherwise',
    [failing('a', 5, { ai_memory_git_ref: 'origin/Shop-2.0' })],
  ],
  ['NEWER_EVIDENCE', 'a summary is cut short', [cutShort(failing('a', 5), '"overall')]],
  ['NEWER_EVIDENCE', 'a summary is cut short on its way', [overHttp(cutShort(failing('a', 5), '"completed'))]],
  ['NEWER_EVIDENCE', 'a summary is empty', [inFolder('a', 'a2a-summary.json', '')]],
  ['NEWER_EVIDENCE', 'a summary names no campaign', [overHttp(failing('a', 5, { campaign_id: undefined }))]],
  ['NEWER_EVIDENCE', 'a failing report names no release', [lateReport('a', { pass: false })]],
  ['NEWER_EVIDENCE', "a rerun fails under an older campaign's id", [summaryFile('a', 1), failing('a', 5)]],
  [
    'NEWER_EVIDENCE',
    "it fails under another release's id",
    [summaryFile('a', 1, { ai_memory_git_ref: 'shop-1.0' }), failing('a', 5)],
  ],
])('%s, when %s,', (code, _, files) => {
  test('closes the gate unless it is allowed, and leaves the verdict its value', async () => {
    const release = await releaseAfter([shopProfile(), passed, ...files]);
    expect(release.substrateVerdict).toMatchObject({ value: 'CERT', doubts: [{ code }] });
    expect(release.substrateVerdict.doubts[0].eventIds).not.toEqual([]);
    const others = DOUBT_CODES.filter((other) => other !== code);
    expect(gateOf(release, { allow: [...others, 'CERT'] })).toMatchObject({ open: false, blockers: [{ code }] });
    expect(gateOf(release, { allow: [code] })).toMatchObject({ open: true, blockers: [], nextSteps: [] });
  });

  test('is settled by a newer campaign', async () => {
    const newer = summaryFile('newer', 1, { completed_at: AFTER_RECEIPT });
    expect(await blockersAfter([passed, ...files, newer])).toEqual([]);
  });
});

test.each([
  ['an older failure is imported later', [failing('a', 1)]],
  ['an older failure has no cell', [failing('a', 1, { report: { tls_mode: 'quic' } })]],
  ['an older summary is rejected, and its time can be made out', [cutShort(failing('a', 1), '"overall')]],
  ['a pass has no cell', [summaryFile('a', 5, { report: { tls_mode: 'quic' } })]],
  ["a pass's time is unreadable", [summaryFile('a', 5, { completed_at: null })]],
  ['a pass ended in the same second', [summaryFile('a', 4)]],
  ['a failure is of another framework', [failing('a', 5, { agent_group: 'courier' })]],
  ['a failure is of another release', [failing('a', 5, { ai_memory_git_ref: 'shop-2.1' })]],
  [
    "a damaged campaign's id names another release",
    [shopProfile({ release: 'shop-3' }), inFolder('shop-3-r1', 'a2a-summary.json', '')],
  ],
  ['a passing report names no release', [lateReport('a')]],
  [
    'a campaign has only the playbook',
    [{ content: aRun({ release: SHOP, agent_group: 'clerk', started_at_utc: AFTER_RECEIPT }) }],
  ],
  [
    'a report and a sub-case say that they were skipped',
    [
      summaryFile('a', 5, {
        scenarios: [login({ sub_cases: [{ skipped: true }] }), { scenario: 'pay', skipped: true }],
      }),
    ],
  ],
  ['an unfinished campaign is retracted', [started('a'), retracting('a')]],
  [
    'a rejection is retracted',
    [inFolder('good', 'campaign.meta.json', '{'), retracting('good', ({ type }) => type === REJECTION)],
  ],
])('there is no doubt when %s', async (_, files) => expect(await blockersAfter([passed, ...files])).toEqual([]));

test('at equal times, run 10 outranks run 9', async () => {
  expect(await blockersAfter([failing('run-10', 4), summaryFile('run-9', 4)])).toEqual(['SCENARIO_FAILED', 'TIED']);
});

test('a campaign dated in the future ranks at its receipt', async () => {
  const [future, later] = [{ completed_at: '2062-05-04T02:00:00Z' }, { completed_at: AFTER_RECEIPT }];
  expect(await blockersAfter([summaryFile('a', 1, future), failing('b', 1, later)])).toEqual(['SCENARIO_FAILED']);
});

test('a doubt in a regression cell closes the gate too, and a pass in another cell does not settle it', async () => {
  const crashed = [started('a'), lateReport('a', { tls_mode: 'rest', pass: false })];
  expect(await blockersAfter([...crashed, summaryFile('b', 1, { completed_at: AFTER_RECEIPT })])).toEqual([
    'NEWER_EVIDENCE',
  ]);
});

test.each([
  [
    'a report of another transport is added',
    [
      failing('a', 1, { transport: 'rest', report: { tls_mode: null } }),
      inFolder('a', 'scenario-add.json', { pass: false, transport: 'quic' }),
    ],
  ],
  ['its summary is rejected', [summaryFile('a', 1, { transport: 'rest', overall_pass: 'false', scenarios: [] })]],
])("a regression cell's only failure is not forgotten when %s", async (_, files) => {
  expect(await blockersAfter([...files, passed])).toEqual(['NEWER_EVIDENCE']);
});

test('a record that contests a campaign later was not there at an earlier time', async () => {
  const { campaigns } = await releaseAfter([shopProfile(), passed, lateReport('good', { pass: false })]);
  const doubtsAt = (time) => campaignDoubts(campaigns[0].asOf(time)).map(({ code }) => code);
  expect(['2026-05-20T00:00:00.000Z', '2026-06-02T00:00:00.000Z'].map(doubtsAt)).toEqual([[], ['CONTESTED']]);
});

test('a shortfall that is allowed is not listed beside one that is not', async () => {
  const files = [
    summaryFile('a', 4, { report: { scenario: 'pay' } }),
    failing('b', 4, { report: { tls_mode: 'rest' } }),
  ];
  expect(await blockersAfter(files, { allow: ['PARTIAL'] })).toEqual(['SCENARIOS_MISSING']);
});

test('the gate lists everything that blocks it, each with a remedy', async () => {
  const release = await releaseAfter([
    shopProfile(),
    failing('a', 4, { report: { scenario: 'pay' } }),
    failing('b', 4, { report: { tls_mode: 'rest' } }),
    started('c'),
  ]);
  const { blockers, nextSteps } = gateOf(release, { campaign: 'c', lag: 3, unprojected: ['event-0'] });
  expect(blockers.map(({ code }) => code)).toEqual([
    ...['CAMPAIGN_NOT_DECIDING', 'BEHIND', 'BEHIND'],
    ...['SCENARIO_FAILED', 'SCENARIOS_MISSING', 'REGRESSION_RED', 'NEWER_EVIDENCE'],
  ]);
  expect(nextSteps.filter(Boolean)).toHaveLength(blockers.length);
});

test('nothing opens the gate while the lag is unknown', async () => {
  expect(await blockersAfter([passed], { lag: null, allow: ['CERT', ...DOUBT_CODES] })).toEqual(['BEHIND']);
});

test('an ambiguous time is explained, and a remedy is safe to paste', async () => {
  const id = "it's $(date)";
  const { substrateVerdict } = await releaseAfter([
    shopProfile(),
    passed,
    failing(id, 1, { completed_at: '05/06/2026 02:00' }),
  ]);
  expect(substrateVerdict.doubts).toMatchObject([
    {
      message: expect.stringContaining('its completed_at could be 2026-06-05 or 2026-05-06'),
      remedy: expect.stringContaining(`--campaign 'it'\\''s $(date)' --reason`),
    },
  ]);
});

test('a profile with no matrix is pending, and opens no gate', async () => {
  const release = await releaseAfter([shopProfile({ substrate: undefined }), passed]);
  expect(release).toMatchObject({
    matrix: [],
    substrateVerdict: { value: 'PENDING', reasons: [{ code: 'NO_MATRIX' }] },
  });
  expect(gateOf(release, { allow: ['PENDING'] }).open).toBe(false);
});

test('a release with no profile gets the default matrix only if it uses one of its frameworks', async () => {
  expect((await releaseAfter([passed])).matrix).toEqual([]);
  const inDefault = summaryFile('a', 1, { agent_group: 'hermes', report: { tls_mode: 'off' } });
  expect((await releaseAfter([inDefault])).matrix).toHaveLength(6);
});

test('a profile may name its release by a git ref', async () => {
  expect(gateOf(await releaseAfter([shopProfile({ release: `refs/tags/${SHOP}` }), passed])).open).toBe(true);
});
