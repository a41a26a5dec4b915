import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent, aRecord, ASKS_FOR_DATA, caller, HELLO, second, V1 } from '../../libs/domain/policy/test/streams.js';
import { ndjson } from '../support/ndjson.js';
import { startServer } from '../support/server.js';

let server;
const record = (session_id, n, fields = {}, decision = {}) => aRecord(n, { session_id, ...fields }, decision);
const policy = (name, fields = {}) => ({
  kind: 'probative.policy',
  name,
  extends: V1,
  switches: { same_turn_disclosure_clears_gate: false },
  ...fields,
});
const ids = async (filter) =>
  (
    await server.ask('query ($filter: SessionFilter) { sessions(filter: $filter) { nodes { id } } }', { filter })
  ).sessions.nodes.map(({ id }) => id);
const replay = async (id, version = undefined) =>
  (
    await server.ask(
      `query ($id: ID!, $version: String) { replay(sessionId: $id, policyVersion: $version) { status evaluated spansVersions mismatches { cause } } }`,
      { id, version },
    )
  ).replay;
const distribution = async (args) =>
  (
    await server.ask(`{ policyDistribution(${args}) { nodes {
      day actor policyVersion turns sessions disclosedSessions forcedDisclosures partialFailureRate
      actions { action count } violations { control severity count } timeToDisclosure { sessions meanSeconds }
    } } }`)
  ).policyDistribution.nodes;

function save(name, content) {
  const path = join(server.store.folder, name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

beforeAll(async () => {
  server = await startServer();
  const actor_id = 'clinic';
  await server.send([
    {
      id: 'good',
      actor_id,
      turns: [caller('Hello?', { timestamp: second(0) }), agent(`${HELLO} ${ASKS_FOR_DATA}`, { timestamp: second(4) })],
    },
    { id: 'bad', actor_id, turns: [agent(ASKS_FOR_DATA, { timestamp: second(86_400) })] },
    { id: 'untimed', actor_id: 'timeless', turns: [agent(HELLO)] },
    record('right', 1),
    record('wrong', 1, { boundary_violations: [{ rule_id: 'DBC-01', severity: 'major', description: 'said SECRET' }] }),
    record('uncached', 1, { replay_mode: 'cached', external_calls_cached: false }),
    record('unknown', 1, {}, { policy_version: 'v0' }),
  ]);
});
afterAll(() => server.stop());

describe('a session', () => {
  test('answers an auditor, down to its events', async () => {
    const { session, missing } = await server.ask(`{
      missing: session(id: "nothing\\u0000") { id }
      session(id: "good") {
        turnCount startedAt policyVersions disclosedBeforeProtectedData violations { control }
        disclosure { forced secondsFromStart turn { number } }
        turns(first: 1) { pageInfo { hasNextPage } nodes { speaker text { value } stages controls { control } events { nodes { stream } } } }
      }
    }`);
    expect(missing).toBeNull();
    expect(session).toMatchObject({
      turnCount: 2,
      startedAt: second(0),
      policyVersions: [V1],
      disclosedBeforeProtectedData: true,
      violations: [],
      disclosure: { forced: false, secondsFromStart: 4, turn: { number: 2 } },
      turns: {
        pageInfo: { hasNextPage: true },
        nodes: [{ speaker: 'CALLER', text: { value: 'Hello?' }, events: { nodes: [{ stream: 'session/good' }] } }],
      },
    });
    expect(session.turns.nodes[0].stages).toHaveLength(6);
    expect(session.turns.nodes[0].controls).toHaveLength(5);
  });

  test("gives another system's words only as spoken text", async () => {
    const { session } = await server.ask(
      '{ session(id: "wrong") { violations { description reportedDescription { value } } } }',
    );
    expect(session.violations).toEqual([{ description: null, reportedDescription: { value: 'said SECRET' } }]);
  });

  test('shows its conflicts and rejections, which change no count', async () => {
    const before = await distribution('actor: "bot"');
    await server.send([record('right', 1, { actor_id: 'other' }), { id: 'right', turns: 'none' }]);
    const { session } = await server.ask(
      '{ session(id: "right") { turnCount conflicts { nodes { id } } rejections { nodes { id } } } }',
    );
    expect(session).toMatchObject({ turnCount: 1, conflicts: { nodes: [{}] }, rejections: { nodes: [{}] } });
    expect(await distribution('actor: "bot"')).toEqual(before);
    expect(await ids({ actor: 'other' })).toEqual([]);
  });

  test.each([
    [{ actor: 'clinic' }, ['bad', 'good']],
    [{ actor: 'clinic', to: '2026-05-03' }, ['good']],
    [{ actor: 'clinic', from: second(1) }, ['bad']],
    [{ violatedControl: 'PDX-01', actor: 'clinic' }, ['bad']],
    [{ policyVersion: 'v0' }, ['unknown']],
    [{ actor: 'a\0' }, []],
  ])('is found by %j', async (filter, expected) => expect(await ids(filter)).toEqual(expected));

  test('is not looked for in a period that cannot be', async () => {
    await expect(ids({ from: '2026-02-30' })).rejects.toThrow('`from` must be a day');
    await expect(ids({ from: '2026-05-04', to: '2026-05-03' })).rejects.toThrow('later than');
  });
});

describe('distributions', () => {
  test('count by day, and leave an unknown time null', async () => {
    const [first, next] = await distribution('actor: "clinic", from: "2026-05-01", to: "2026-05-31", groupBy: [DAY]');
    expect(first).toMatchObject({
      day: '2026-05-03',
      turns: 2,
      partialFailureRate: 0,
      violations: [],
      timeToDisclosure: { sessions: 1, meanSeconds: 4 },
    });
    expect(next).toMatchObject({
      day: '2026-05-04',
      turns: 1,
      partialFailureRate: 1,
      disclosedSessions: 0,
      timeToDisclosure: null,
    });
    expect(next.actions).toContainEqual({ action: 'DENY_DATA', count: 1 });
    expect(next.violations).toEqual(
      ['IDG-01', 'PDX-01'].map((control) => ({ control, severity: 'CRITICAL', count: 1 })),
    );
    expect(await distribution('to: "2020-01-01"')).toEqual([]);
  });

  test('put a turn with no time on the day of its receipt', async () => {
    const { session } = await server.ask('{ session(id: "untimed") { turns { nodes { receivedAt } } } }');
    expect(await distribution('actor: "timeless", groupBy: [DAY]')).toMatchObject([
      { day: session.turns.nodes[0].receivedAt.slice(0, 10), disclosedSessions: 1, timeToDisclosure: null },
    ]);
  });

  test('follow live turns one by one', async () => {
    for (const [i, turn] of [caller('Hello?'), agent('Good morning.'), agent('Thanks.')].entries()) {
      await server.post('/v1/decisions', {
        ...turn,
        session_id: 'live',
        request_id: `r${i}`,
        actor_id: 'live',
        timestamp: second(i * 3),
      });
    }
    expect(await distribution('actor: "live"')).toMatchObject([
      { turns: 3, sessions: 1, forcedDisclosures: 1, timeToDisclosure: { meanSeconds: 3 } },
    ]);
  });

  test('depend on neither order nor batches, and survive a rebuild', async () => {
    const story = (actor_id) => [
      record(actor_id, 1, { actor_id, event_type: 'INGEST', timestamp: second(-40_000), policy_decision: null }),
      record(actor_id, 1, { actor_id, event_id: null }),
      record(actor_id, 2, { actor_id }),
    ];
    await server.send(story('together'));
    for (const event of story('apart').reverse()) await server.send(event);
    const together = await distribution('actor: "together", groupBy: [DAY, POLICY_VERSION]');
    expect(together).toMatchObject([{ day: '2026-05-02', turns: 2, sessions: 1 }]);
    expect(await distribution('actor: "apart", groupBy: [DAY, POLICY_VERSION]')).toEqual(together);

    const everything = () =>
      Promise.all([distribution('groupBy: [DAY, ACTOR, POLICY_VERSION]'), ids({ violatedControl: 'ATR-01' })]);
    const before = await everything();
    expect((await server.cli('rebuild')).stdout).toContain('sessions');
    expect(await everything()).toEqual(before);
  });

  test('come in pages', async () => {
    const query =
      'query ($after: String) { page: policyDistribution(groupBy: [DAY], actor: "clinic", first: 1, after: $after) { nodes { day } pageInfo { endCursor hasNextPage } } }';
    const after = (await server.ask(query)).page.pageInfo.endCursor;
    expect((await server.ask(query, { after })).page).toMatchObject({
      nodes: [{ day: '2026-05-04' }],
      pageInfo: { hasNextPage: false },
    });
  });
});

describe('policies', () => {
  test('are validated, registered once and listed', async () => {
    const invalid = await server.cli(
      'policies',
      'validate',
      save('invalid.json', policy('x', { severities: { impersonation: 'huge' } })),
    );
    expect(invalid).toMatchObject({ code: 1, stdout: expect.stringContaining('$.severities.impersonation') });
    const file = save('strict.json', policy('strict-1'));
    const taken = save('taken.json', policy('strict-1', { switches: { bot_to_bot: false } }));
    const { code, stdout } = await server.cli('policies', 'register', file, file, taken, '--json');
    expect([code, ...JSON.parse(stdout).policies.map(({ outcome }) => outcome)]).toEqual([
      1,
      'registered',
      'unchanged',
      'conflict',
    ]);
    expect((await server.cli('policies', 'list')).stdout).toMatch(/nhid-clinical-v1\.3[^]*strict-1/);
  });
});

describe('replay', () => {
  beforeAll(() => server.send(policy('strict-2')));

  test.each([
    ['good', undefined, 'MATCH', []],
    ['right', V1, 'MATCH', []],
    ['wrong', undefined, 'DIVERGED', []],
    ['uncached', undefined, 'FAIL', []],
    ['good', 'strict-2', 'VERSION_MISMATCH', [{ cause: 'NOT_THE_VERSION_ASKED_FOR' }]],
    ['unknown', undefined, 'VERSION_MISMATCH', [{ cause: 'NOT_REGISTERED' }]],
  ])('of %s under %s is %s', async (id, version, status, mismatches) => {
    expect(await replay(id, version)).toMatchObject({ status, mismatches });
  });

  test("checks the sender's header and digest", async () => {
    await server.cli('import', save('header.jsonl', ndjson([record('header', 1)])), '--policy-version', 'strict-2');
    await server.post('/v1/evidence?wait=true', record('digest', 1), { 'policy-digest': 'f'.repeat(64) });
    expect(await replay('header')).toMatchObject({ evaluated: 0, mismatches: [{ cause: 'HEADER_DISAGREES' }] });
    expect(await replay('digest')).toMatchObject({ evaluated: 0, mismatches: [{ cause: 'DIGEST_DIFFERS' }] });
  });

  test('uses the version of each turn', async () => {
    await server.cli(
      'import',
      save('span.jsonl', ndjson([{ id: 'span', turns: [agent(HELLO)] }])),
      '--policy',
      'strict-2',
    );
    await server.post('/v1/decisions', { ...agent('Thanks.'), session_id: 'span', request_id: 'next' });
    expect(await replay('span')).toMatchObject({ status: 'MATCH', evaluated: 2, spansVersions: true });
  });

  test('has nothing to say of an unknown session', async () => {
    expect(await replay('nothing')).toBeNull();
    for (const args of [['nothing'], ['--actor', 'nobody'], []])
      expect((await server.cli('replay', ...args)).code).toBe(2);
  });

  test('as a command exits 1 unless all match', async () => {
    expect(await server.cli('replay', '--actor', 'clinic')).toMatchObject({
      code: 0,
      stdout: 'Replayed 2 sessions: 2 MATCH.\n',
    });
    const mismatch = await server.cli('replay', 'good', '--policy-version', 'strict-2');
    expect(mismatch).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`decided under ${V1}, and strict-2 was asked for`),
    });
    const all = await server.cli('replay', '--all');
    expect(all).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('boundary_violations: stored DBC-01 major, replayed none'),
    });
    expect(all.stdout).not.toContain('SECRET');
  });
});

describe('a backtest', () => {
  test('adds up its pages, and registers no draft', async () => {
    await server.send(
      Array.from({ length: 120 }, (_, i) => ({
        id: `bulk-${i}`,
        actor_id: 'bulk',
        turns: [agent(i % 2 ? HELLO : `${HELLO} ${ASKS_FOR_DATA}`)],
      })),
    );
    const { code, stdout } = await server.cli(
      'backtest',
      save('draft.json', policy('draft-1')),
      '--actor',
      'bulk',
      '--json',
    );
    expect(code).toBe(0);
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({
      candidate: 'draft-1',
      sessions: 120,
      changedDecisions: 60,
      actionChanges: [{ to: 'DENY_DATA', count: 60 }],
    });
    expect(result.controls[1]).toMatchObject({ control: 'PDX-01', newlyViolated: 60 });
    expect(result.examples).toHaveLength(3);
    const draft = ['backtest', save('draft.json', policy('draft-1')), '--actor', 'bulk'];
    expect((await server.cli(...draft)).stdout).toContain('These are 3 of 60.');
    const { examples } = JSON.parse((await server.cli(...draft, '--every-change', '--json')).stdout);
    expect(new Set(examples.map(({ sessionId }) => sessionId)).size).toBe(60);
    expect(await server.cli('backtest', 'draft-1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not registered'),
    });
  });

  test('gives the total for progress, and examples', async () => {
    await server.send(policy('strict-3'));
    const { backtest } = await server.ask(
      '{ backtest(candidate: "strict-3", filter: { actor: "clinic" }, first: 1) { totalSessions sessions pageInfo { hasNextPage } } }',
    );
    expect(backtest).toEqual({ totalSessions: 2, sessions: 1, pageInfo: { hasNextPage: true } });
    const { stdout } = await server.cli('backtest', 'strict-3', '--actor', 'clinic');
    expect(stdout).toContain('1 of 3 decisions would change, in 1 of 2 sessions.');
    expect(stdout).toContain('candidate: DENY_DATA, PDX-01 critical');
  });
});
