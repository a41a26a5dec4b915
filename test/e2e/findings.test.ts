import { aReport, aSummary, RELEASE } from '../../libs/domain/campaigns/test/builders.js';
import { agent, aRecord, ASKS_FOR_DATA, caller, HELLO, second, V1 } from '../../libs/domain/policy/test/streams.js';
import { ledgerState } from '../support/feed.js';
import { startServer } from '../support/server.js';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

const FIELDS = `fingerprint rule severity class status title occurrenceCount firstSeenAt resolvedIn
  subject { scenario control actor policyVersion } latest { campaignId sessionId message } triage { class reason submitter }`;
const findings = async (args = 'first: 100') =>
  (await server.ask(`{ findings(${args}) { nodes { ${FIELDS} } } }`)).findings.nodes;
const only = async (args) => {
  const found = await findings(args);
  expect(found).toHaveLength(1);
  return found[0];
};
const triage = async (fingerprints, args) =>
  (
    await server.post('/graphql', {
      query: `mutation ($fingerprints: [ID!]!) { triageFindings(fingerprints: $fingerprints, ${args}) { class status } }`,
      variables: { fingerprints },
    })
  ).body;

const campaign = (day, pass) =>
  server.send(
    [
      aReport({ pass, reasons: pass ? [] : [`broke on day ${day}`] }),
      aSummary({ campaign_id: `day-${day}`, completed_at: `2026-01-0${day}T00:00:00Z`, overall_pass: pass }),
    ],
    `campaign=day-${day}`,
  );
const call = (id, at) => ({ id, actor_id: 'clinic', turns: [agent(ASKS_FOR_DATA, { timestamp: second(at) })] });
const FAILED = 'rule: [CERT_SCENARIO_FAILED]';

test('a finding of campaigns follows evidence time, and corrections', async () => {
  await campaign(2, false);
  const first = await only(FAILED);
  expect(first).toMatchObject({ severity: 'HIGH', class: 'NEEDS_REVIEW', status: 'OPEN', subject: { scenario: 'S1' } });

  await campaign(3, true);
  await campaign(1, false);
  expect(await only(FAILED)).toMatchObject({
    fingerprint: first.fingerprint,
    status: 'RESOLVED',
    resolvedIn: 'day-3',
    occurrenceCount: 2,
    firstSeenAt: '2026-01-01T00:00:00.000Z',
  });

  await campaign(4, false);
  await campaign(5, false);
  await server.ask('mutation { retract(campaign: "day-5", reason: "Wrong build") { eventId } }');
  expect(await only(FAILED)).toMatchObject({
    status: 'REGRESSED',
    occurrenceCount: 3,
    latest: { campaignId: 'day-4' },
  });
});

test('occurrences page, newest first, down to their events', async () => {
  const { fingerprint } = await only(FAILED);
  const page = async (after) =>
    (
      await server.ask(
        `query ($fingerprint: ID!, $after: String) { finding(fingerprint: $fingerprint) {
          occurrences(first: 2, after: $after) { pageInfo { endCursor } nodes { message events { nodes { stream } } } } } }`,
        { fingerprint, after },
      )
    ).finding.occurrences;
  const one = await page(null);
  expect([...one.nodes, ...(await page(one.pageInfo.endCursor)).nodes]).toEqual(
    [4, 2, 1].map((day) => ({
      message: `S1 failed. Its report says: broke on day ${day}`,
      events: { nodes: [{ stream: `campaign/day-${day}` }] },
    })),
  );
});

test('only a person resolves a finding of sessions, until another occurrence arrives', async () => {
  const violation = async () =>
    (await findings('rule: [CRITICAL_VIOLATION]')).find(({ subject }) => subject.control === 'PDX-01');
  await server.send([call('a', 10), call('b', 20)]);
  const { fingerprint, ...found } = await violation();
  expect(found).toMatchObject({ status: 'OPEN', occurrenceCount: 2, subject: { actor: 'clinic', policyVersion: V1 } });

  expect((await triage([fingerprint], 'resolve: true, reason: "Prompt fixed"')).data.triageFindings).toEqual([
    { class: 'NEEDS_REVIEW', status: 'RESOLVED' },
  ]);
  await server.send([call('older', 5)]);
  expect(await violation()).toMatchObject({ status: 'REGRESSED', occurrenceCount: 3, firstSeenAt: second(5) });
  await server.ask('mutation { retract(session: "older", reason: "A test call") { eventId } }');
  expect(await violation()).toMatchObject({ status: 'RESOLVED', occurrenceCount: 2 });
  await server.send([call('newer', 30)]);
  expect(await violation()).toMatchObject({ status: 'REGRESSED', occurrenceCount: 3, latest: { sessionId: 'newer' } });

  for (const [deed, status] of [
    ['resolve', 'RESOLVED'],
    ['reopen', 'OPEN'],
  ])
    expect((await triage([fingerprint], `${deed}: true, reason: "r"`)).data.triageFindings).toMatchObject([{ status }]);
});

test('a major violation, and a call with no speech, each raise a finding', async () => {
  await server.send([
    { id: 'human', turns: [agent(HELLO), caller('Are you a robot?'), agent('Yes, I am a real person.')] },
    { id: 'silent', turns: [agent('')] },
  ]);
  expect(await only('rule: [MAJOR_VIOLATION]')).toMatchObject({ severity: 'MEDIUM', subject: { control: 'DBC-01' } });
  expect((await only('rule: [CALLS_NOT_READ]')).latest).toMatchObject({
    sessionId: 'silent',
    message: 'It holds no speech.',
  });
});

test('replay gives findings, and registering a policy takes its mismatch back', async () => {
  const violations = [{ rule_id: 'DBC-01', severity: 'major', description: 'said SECRET' }];
  await server.send([
    aRecord(1, { session_id: 'wrong', boundary_violations: violations }),
    aRecord(1, { session_id: 'uncached', replay_mode: 'cached', external_calls_cached: false }),
    ...['x', 'y'].map((session_id) => aRecord(1, { session_id }, { policy_version: 'v0' })),
    aRecord(1, { session_id: 'x', actor_id: 'other' }, { policy_version: 'v0' }),
  ]);
  expect((await only('rule: [REPLAY_DIVERGED]')).latest.sessionId).toBe('wrong');
  expect((await only('rule: [REPLAY_FAILED]')).latest.sessionId).toBe('uncached');
  expect((await only('rule: [CONFLICTING_SESSION_EVENTS]')).latest.sessionId).toBe('x');
  expect(await only('rule: [POLICY_VERSION_MISMATCH]')).toMatchObject({
    occurrenceCount: 2,
    subject: { policyVersion: 'v0' },
  });
  expect(JSON.stringify(await findings())).not.toContain('SECRET');

  await server.send({ kind: 'probative.policy', name: 'v0', extends: V1 });
  expect(await findings('rule: [POLICY_VERSION_MISMATCH]')).toEqual([]);
});

test('triage is all or nothing, and a repeat stores nothing', async () => {
  const { fingerprint } = await only(FAILED);
  const before = await ledgerState(server);
  for (const [fingerprints, args, message] of [
    [[fingerprint, 'nothing'], 'class: WONT_FIX, reason: "r"', 'There is no finding "nothing"'],
    [[fingerprint], 'resolve: true, reason: "r"', 'only later clean evidence resolves it'],
    [[fingerprint], 'class: WONT_FIX, reason: " "', 'needs a reason'],
    [[fingerprint], 'reason: "r"', 'Give a class'],
  ]) {
    expect((await triage(fingerprints, args)).errors[0].message).toContain(message);
  }
  expect(await ledgerState(server)).toEqual(before);

  for (const given of ['HARNESS_DEFECT', 'HARNESS_DEFECT', 'WONT_FIX', 'HARNESS_DEFECT'])
    await triage([fingerprint], `class: ${given}, reason: "r"`);
  expect((await only(FAILED)).triage.map((decision) => decision.class)).toEqual([
    'HARNESS_DEFECT',
    'WONT_FIX',
    'HARNESS_DEFECT',
  ]);
});

test("a release's list, once read, still follows new evidence and triage", async () => {
  const release = 'kept-in-order';
  const result = (day, scenario, pass) =>
    server.send(
      [
        aReport({ scenario, pass }),
        aSummary({
          campaign_id: `kept-${day}`,
          ai_memory_git_ref: release,
          completed_at: `2026-02-0${day}T00:00:00Z`,
          overall_pass: pass,
        }),
      ],
      `campaign=kept-${day}`,
    );
  const list = () => findings(`release: "${release}", ${FAILED}`);
  const states = async () => (await list()).map((it) => `${it.subject.scenario} ${it.status} ${it.class}`);

  await result(1, '1', false);
  expect(await states()).toEqual(['S1 OPEN NEEDS_REVIEW']);
  await result(2, '2', false);
  expect(await states()).toEqual(['S1 OPEN NEEDS_REVIEW', 'S2 OPEN NEEDS_REVIEW']);
  for (const given of ['WONT_FIX', 'HARNESS_DEFECT']) {
    await triage([(await list())[1].fingerprint], `class: ${given}, reason: "r"`);
    expect(await states()).toEqual(['S1 OPEN NEEDS_REVIEW', `S2 OPEN ${given}`]);
  }
  await result(3, '1', true);
  expect(await states()).toEqual(['S2 OPEN HARNESS_DEFECT', 'S1 RESOLVED NEEDS_REVIEW']);
  for (const day of [1, 2, 3])
    await server.ask(`mutation { retract(campaign: "kept-${day}", reason: "Wrong build") { eventId } }`);
  expect(await states()).toEqual([]);
});

test('the command lists, triages in bulk, shows and counts', async () => {
  const bulk = await server.cli('findings', 'triage', '--severity', 'highest', '--as', 'wont-fix', '--reason', 'Known');
  expect(bulk).toMatchObject({ code: 0, stdout: expect.stringContaining('Triaged 2 findings.') });

  const all = await findings();
  const [json, listed, shown, funnel, unknown, unfiltered, misnamed] = await Promise.all([
    server.cli('findings', '--json'),
    server.cli('findings', '--release', RELEASE),
    server.cli('findings', 'show', all[0].fingerprint),
    server.cli('findings', 'funnel', '--json'),
    server.cli('findings', '--release', 'v9'),
    server.cli('findings', 'triage', '--as', 'wont-fix', '--reason', 'All'),
    server.cli('findings', 'triage', all[0].fingerprint, '--class', 'wont-fix', '--reason', 'Known'),
  ]);
  expect(JSON.parse(json.stdout)).toMatchObject({ findings: all.map(({ fingerprint }) => ({ fingerprint })) });
  expect(listed.stdout).toMatch(
    /HIGH {2}Scenario S1 fails on the cert cell[^]*Scenario S1 is flaky[^]*2 findings, 2 not/,
  );
  expect(shown.stdout).toMatch(/Sessions cannot be replayed[^]*uncached[^]*local: WONT_FIX\s+- Known/);
  expect(JSON.parse(funnel.stdout)).toMatchObject({
    findings: all.length,
    byClass: expect.arrayContaining([{ class: 'WONT_FIX', count: 2 }]),
  });
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no release "v9"') });
  expect(unfiltered).toMatchObject({ code: 2, stderr: expect.stringContaining('fingerprints or a filter') });
  expect(misnamed).toMatchObject({ code: 2, stderr: expect.stringMatching(/--as.*--class only chooses/s) });
});

test('pages cover the list, and a rebuild changes nothing', async () => {
  const all = await findings();
  const paged = [];
  for (let after = null, more = true; more;) {
    const { nodes, pageInfo } = (
      await server.ask(
        `query ($after: String) { findings(first: 3, after: $after) { nodes { ${FIELDS} } pageInfo { hasNextPage endCursor } } }`,
        { after },
      )
    ).findings;
    paged.push(...nodes);
    [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
  }
  expect(paged).toEqual(all);
  expect((await server.cli('rebuild')).code).toBe(0);
  expect(await findings()).toEqual(all);
});
