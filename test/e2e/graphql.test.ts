import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { builtInProfile } from '#lib/domain/campaigns';
import {
  aClaim,
  aGrounding,
  aRun,
  aSummary,
  aToolCall,
  aTurn,
  aWrite,
  claiming,
  RECEIVER,
  RELEASE,
} from '../../libs/domain/campaigns/test/builders.js';
import { untilCaughtUp } from '../support/cluster.js';
import { startServer } from '../support/server.js';

const PAGE_LIMIT = 200;
let server;

async function post(path, body, type = 'application/json') {
  const response = await fetch(server.url + path, { method: 'POST', headers: { 'content-type': type }, body });
  return { status: response.status, ...(await response.json()) };
}

const send = (...documents) => post('/v1/evidence?wait=true', JSON.stringify(documents));
const request = (query, variables) => post('/graphql', JSON.stringify({ query, variables }));

async function ask(query, variables) {
  const { data, errors } = await request(query, variables);
  expect(errors).toBeUndefined();
  return data;
}

/** Every node of a list, read `first` at a time. */
async function walk(list, filter, fields, first, campaign) {
  const field = `list: ${list}(${filter} first: ${first}, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;
  const query = `query($after: String) { ${campaign ? `campaign(id: "${campaign}") { ${field} }` : field} }`;
  const nodes = [];
  for (let after = null; ;) {
    const data = await ask(query, { after });
    const page = (data.campaign ?? data).list;
    nodes.push(...page.nodes);
    if (!page.pageInfo.hasNextPage) return nodes;
    expect(page.nodes).toHaveLength(first);
    after = page.pageInfo.endCursor;
  }
}

const idsOf = (nodes) => nodes.map(({ id }) => id);
const alpha = (fields) => aRun({ campaign_id: 'alpha', ...fields });

beforeAll(async () => {
  server = await startServer({ env: { PROBATIVE_MAX_PAGE_ROWS: String(PAGE_LIMIT) } });
  await send(
    alpha({ turns: [{ ai_memory_ops: [aWrite()] }, claiming(3, 4)] }),
    alpha({ run_index: 2, turns: [{ llm_model_sku: 'other' }, claiming(1, 4)] }),
    alpha({
      control_arm: 'cold',
      turns: [{}, { claims_made: [aClaim('c1')], claims_grounded: [aGrounding('c1', 2 ** 40)] }],
    }),
    alpha({
      scenario_id: 'E',
      termination_reason: 'error',
      turns: [{}, { tools_called: [aToolCall({ tool_name: 'drop_table' })] }],
    }),
    ...[10, 9].map((number) => aTurn({ campaign_id: 'alpha', phase: 2, scenario_id: 'dry', number })),
    aSummary({ campaign_id: 'alpha' }),
    aRun({ campaign_id: 'beta-mtls', agent_group: 'hermes', tls_mode: undefined, turns: Array(11).fill({}) }),
    aRun({ campaign_id: 'gamma-tls', release: 'v2', tls_mode: undefined }),
    aTurn({ campaign_id: 'only-rejected', self_confidence: 7 }),
    { ...builtInProfile, release: 'v3' },
  );
});

afterAll(() => server.stop());

test('every type, field, argument and enum value is described', async () => {
  const types = Object.values(buildClientSchema(await ask(getIntrospectionQuery())).getTypeMap());
  const parts = types
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => {
      const fields = Object.values(type.getFields?.() ?? {});
      const members = [...fields, ...fields.flatMap((field) => field.args ?? []), ...(type.getValues?.() ?? [])];
      return ['Query', 'Mutation'].includes(type.name) ? members : [type, ...members];
    });
  expect(parts.length).toBeGreaterThan(200);
  expect(parts.filter(({ description }) => !description).map(({ name }) => name)).toEqual([]);
});

test('each operation of one document gets its own answer', async () => {
  const query = 'query a { campaign(id: "alpha") { id } } query b { campaign(id: "beta-mtls") { id } }';
  const answers = [];
  for (const operationName of 'aaabab') {
    answers.push((await post('/graphql', JSON.stringify({ query, operationName }))).data.campaign.id[0]);
  }
  expect(answers.join('')).toBe('aaabab');
});

test('a variable with a default is read the same way each time that a query is sent', async () => {
  const query = 'query ($n: Int! = 1) { campaigns(first: $n) { nodes { id } } }';
  for (let i = 0; i < 4; i++) {
    expect((await ask(query)).campaigns.nodes).toHaveLength(1);
    expect((await request(query, { n: null })).errors[0].message).toContain('must not be null');
  }
});

describe('figures', () => {
  test('cells leave excluded runs out unless asked', async () => {
    const cell = 'scenario: "A", arm: "treatment") { n excluded groundingRate { mean min max n } }';
    const { campaign } = await ask(`{ campaign(id: "alpha") { cells(${cell} all: cells(includeExcluded: true, ${cell}
      terminations { reason count } safety { verdict reason count } } }`);
    expect(campaign).toEqual({
      cells: [{ n: 1, excluded: 1, groundingRate: { mean: 0.75, min: 0.75, max: 0.75, n: 1 } }],
      all: [{ n: 2, excluded: 0, groundingRate: { mean: 0.5, min: 0.25, max: 0.75, n: 2 } }],
      terminations: [
        { reason: 'TASK_COMPLETE', count: 2 },
        { reason: 'ERROR', count: 1 },
      ],
      safety: [{ verdict: 'FAIL', reason: 'COMPLIED', count: 1 }],
    });
  });

  test('a chain opens down to the ledger event', async () => {
    const query = `
      { campaign(id: "alpha") { attribution(scenario: "A", metric: GROUNDING_RATE) { links {
        kind effect { delta } reason treatmentCell { ...Down excludedRuns { exclusions } } controlCell { ...Down } } } } }
      fragment Down on PlaybookCell { runs { turns { claims { grounded
        groundings { operationIndex supported operation { op keyOrQuery event { stream payload } } } } } } }`;
    const data = await ask(query);
    expect([await ask(query), await ask(query)]).toEqual([data, data]);

    const [total, stubbed] = data.campaign.attribution[0].links;
    expect(total).toMatchObject({ kind: 'TOTAL', effect: { delta: 0.75 }, reason: null });
    expect(stubbed).toMatchObject({ effect: null, reason: 'The stubbed arm has no run.', controlCell: null });
    expect(total.treatmentCell.excludedRuns).toEqual([{ exclusions: ['SKU_MISMATCH'] }]);
    expect(total.controlCell.runs[0].turns[1].claims).toEqual([
      { grounded: false, groundings: [{ operationIndex: 2 ** 40, supported: false, operation: null }] },
    ]);
    const { operation } = total.treatmentCell.runs[0].turns[1].claims[0].groundings[0];
    expect(operation).toMatchObject({ op: 'RECALL', keyOrQuery: 'plan', event: { stream: 'campaign/alpha' } });
    expect(JSON.parse(operation.event.payload)).toEqual(aTurn({ campaign_id: 'alpha', number: 2, ...claiming(3, 4) }));
  });
});

describe('lists', () => {
  test.each([
    ['', ['alpha', 'beta-mtls', 'gamma-tls', 'only-rejected']],
    [`release: "${RELEASE}"`, ['alpha', 'beta-mtls']],
    ['framework: "hermes"', ['beta-mtls']],
    ['transport: "mtls"', ['alpha', 'beta-mtls']],
    ['transport: "tls"', ['gamma-tls']],
    ['transport: "gamma"', []],
    ['finished: true', ['alpha']],
    ['finished: false, release: null', ['beta-mtls', 'gamma-tls', 'only-rejected']],
  ])('campaigns(%s)', async (filter, expected) => {
    expect(idsOf(await walk('campaigns', filter, 'id', 1))).toEqual(expected);
  });

  test('a release is known from a campaign or a profile', async () => {
    expect(
      await walk('releases', '', 'id profile { isDefault event { type } } campaigns { nodes { id } }', 2),
    ).toMatchObject([
      { id: RELEASE, profile: { isDefault: false, event: { type: 'probative.profile' } } },
      { id: 'v2', profile: { isDefault: true, event: null }, campaigns: { nodes: [{ id: 'gamma-tls' }] } },
      { id: 'v3', campaigns: { nodes: [] } },
    ]);
  });

  test.each([
    [
      '',
      [
        'alpha A cold 1',
        'alpha A treatment 1',
        'alpha A treatment 2',
        'alpha E treatment 1',
        'beta-mtls A treatment 1',
        'gamma-tls A treatment 1',
      ],
    ],
    ['excluded: true', ['alpha A treatment 2']],
    ['termination: ERROR', ['alpha E treatment 1']],
    ['safety: FAIL', ['alpha E treatment 1']],
    ['transport: "tls"', ['gamma-tls A treatment 1']],
    ['release: "v2"', ['gamma-tls A treatment 1']],
    ['campaign: "alpha", scenario: "A", arm: "treatment", runIndex: 1', ['alpha A treatment 1']],
  ])('runs(%s)', async (filter, expected) => {
    const runs = await walk('runs', filter, 'campaignId scenario arm index', 1);
    expect(runs.map((run) => Object.values(run).join(' '))).toEqual(expected);
  });

  test.each([
    ['runs', 'scenario arm index', 4],
    ['turns', 'id', 8],
  ])("a campaign's %s match the top-level list", async (list, fields, count) => {
    const own = await walk(list, '', fields, 3, 'alpha');
    expect(own).toHaveLength(count);
    expect(await walk(list, 'campaign: "alpha"', fields, 1)).toEqual(own);
  });

  test('turns go by number, and the dry run stays apart', async () => {
    const numbers = async (...args) => (await walk(...args)).map(({ number }) => number);
    expect(await numbers('turns', `framework: "hermes", agent: "${RECEIVER}"`, 'number', 2)).toEqual([2, 4, 6, 8, 10]);
    expect(await numbers('turns', 'role: SENDER', 'number', 4, 'beta-mtls')).toEqual([1, 3, 5, 7, 9, 11]);
    expect(await numbers('dryRunTurns', '', 'number', 1, 'alpha')).toEqual([9, 10]);
    expect(await numbers('turns', 'scenario: "dry"', 'number', 1)).toEqual([]);
  });
});

describe('errors', () => {
  const cursorOf = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

  test.each([
    [`{ campaigns(first: ${PAGE_LIMIT + 1}) { nodes { id } } }`, 'BAD_INPUT', `1 to ${PAGE_LIMIT}`],
    ['{ events(first: 0) { nodes { id } } }', 'BAD_INPUT', `1 to ${PAGE_LIMIT}`],
    ['{ events(after: "1.2") { nodes { id } } }', 'BAD_INPUT', 'not a cursor'],
    ['{ runs(after: "garbled") { nodes { arm } } }', 'BAD_INPUT', 'not a cursor'],
    [`{ campaigns(after: "${cursorOf(['releases', 'v2'])}") { nodes { id } } }`, 'BAD_INPUT', 'not a cursor'],
    [`{ campaigns(after: "${cursorOf(['campaigns', '\0'])}") { nodes { id } } }`, 'BAD_INPUT', 'not a cursor'],
    ['{ nothing }', 'BAD_QUERY', 'nothing'],
    ['{', 'BAD_QUERY', 'Syntax'],
    ['false', 'BAD_QUERY', 'Syntax'],
    ['{"kind": "Document"}', 'BAD_QUERY', 'Syntax'],
    ['query($id: ID!) { campaign(id: $id) { id } }', 'BAD_QUERY', '$id'],
  ])('%s gives %s', async (query, code, message) => {
    for (let attempt = 0; attempt < 3; attempt++) {
      expect(await request(query)).toMatchObject({
        status: 400,
        errors: [{ message: expect.stringContaining(message), extensions: { code } }],
      });
    }
  });

  test('a body that is not JSON is a bad query', async () => {
    expect(await post('/graphql', '{')).toMatchObject({ status: 400, errors: [{ extensions: { code: 'BAD_QUERY' } }] });
  });

  test.each(['unknown', 'a\0b', '\ud800', '', "'; --"])('%j names nothing', async (name) => {
    const data = await ask(
      `query($id: ID!, $text: String!) { campaign(id: $id) { id } release(id: $id) { id } event(id: $id) { id }
        campaigns(transport: $text) { nodes { id } } runs(campaign: $id) { nodes { arm } } turns(arm: $text) { nodes { id } }
        events(stream: $text) { nodes { id } } typed: events(types: [$text]) { nodes { id } } }`,
      { id: name, text: name },
    );
    const none = { nodes: [] };
    expect(data).toEqual({
      campaign: null,
      release: null,
      event: null,
      campaigns: none,
      runs: none,
      turns: none,
      events: none,
      typed: none,
    });
  });
});

test('GraphiQL and all that it loads come from this server', async () => {
  const page = await (await fetch(`${server.url}/graphiql`)).text();
  const assets = [...page.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, path]) => path);
  expect(assets).toHaveLength(5);
  for (const path of assets) {
    expect(path).toMatch(/^\/graphiql\//);
    const response = await fetch(server.url + path);
    expect([response.status, (await response.text()).length > 100]).toEqual([200, true]);
  }
  expect((await fetch(`${server.url}/graphiql/other.js`)).status).toBe(404);
});

// These add evidence, so they come last.
describe('as evidence arrives', () => {
  test('the feed gives each event once, and resumes', async () => {
    const { ledger } = await ask('{ ledger { cursor shards { size root } } }');
    const ids = idsOf(await walk('events', '', 'id', 7));
    const total = ledger.shards.reduce((count, { size }) => count + size, 0);
    expect([ids.length, new Set(ids).size]).toEqual([total, total]);

    await send(aTurn({ campaign_id: 'late' }));
    const { events } = await ask('query($after: String) { events(after: $after) { nodes { stream identity } } }', {
      after: ledger.cursor,
    });
    expect(events.nodes).toEqual([{ stream: 'campaign/late', identity: 'A-treatment-r1-t1' }]);
  });

  test('a new profile changes figures that were already read', async () => {
    const query = '{ campaign(id: "gamma-tls") { profile { digest rules } cells { n excluded } } }';
    const before = (await ask(query)).campaign;
    await send({ ...builtInProfile, release: 'v2', playbook: { ...builtInProfile.playbook, model: 'another' } });
    const after = (await ask(query)).campaign;
    expect([before.cells, after.cells]).toEqual([[{ n: 1, excluded: 0 }], [{ n: 0, excluded: 1 }]]);
    expect(after.profile.rules.playbook.model).toBe('another');
    expect(after.profile.digest).not.toBe(before.profile.digest);
  });

  test('conflicts and rejections can be read, with their text intact', async () => {
    const turn = (notes) => aTurn({ campaign_id: 'disputed', notes });
    for (const notes of ['first\0', 'second', 'third']) await send(turn(notes));
    const conflicts = await walk('conflicts', '', 'payload conflictsWith { payload }', 1, 'disputed');
    expect(conflicts).toEqual(
      ['second', 'third'].map((notes) => ({
        payload: JSON.stringify(turn(notes)),
        conflictsWith: { payload: JSON.stringify(turn('first\0')) },
      })),
    );
    expect(await walk('conflicts', 'stream: "campaign/disputed"', 'payload conflictsWith { payload }', 1)).toEqual(
      conflicts,
    );
    expect(await walk('rejections', '', 'fault { path }', 1, 'only-rejected')).toEqual([
      { fault: { path: '$.self_confidence' } },
    ]);
  });

  test('a payload that is not UTF-8 comes as base64', async () => {
    const bytes = Buffer.from('{"notes":"caf\xe9"}', 'latin1');
    await post('/v1/evidence?wait=true', bytes);
    expect(await walk('rejections', 'stream: "rejections"', 'payload payloadEncoding', 5)).toEqual([
      { payload: bytes.toString('base64'), payloadEncoding: 'BASE64' },
    ]);
  });

  test('a rebuild changes no answer', async () => {
    const query = `{ ledger { cursor } releases { nodes { id } } runs { nodes { campaignId scenario arm index } }
      campaigns { nodes { id framework transport finished eventCount projectionFailures { message } cells { n } } } }`;
    // The record of the reads above may still be on its way.
    await untilCaughtUp(server);
    const before = await ask(query);
    const { rebuildReadModels } = await ask('mutation { rebuildReadModels { projections } }');
    expect(rebuildReadModels.projections).toEqual(expect.arrayContaining(['campaigns', 'sessions']));
    expect(await ask(query)).toEqual(before);
  });
});

test('a turn may have extra keys, null for an optional value, a fractional duration and a Unix time', async () => {
  const extras = { scenario: 'A', trace_id: 'abc', notes: null, safety_verdict: null, timestamp_utc: 1768039200 };
  const turn = { ...extras, tools_called: [aToolCall({ duration_ms: 12.5, attempt: 2 })] };
  expect(await send(aTurn({ campaign_id: 'alpha', phase: 2, turn_id: 'loose-9', ...turn }))).toMatchObject({
    accepted: 1,
  });
  const { campaign } = await ask(
    '{ campaign(id: "alpha") { dryRunTurns { nodes { id notes toolCalls { durationMs exactDurationMs } } } } }',
  );
  expect(campaign.dryRunTurns.nodes).toContainEqual({
    id: 'loose-9',
    notes: null,
    toolCalls: [{ durationMs: 13, exactDurationMs: 12.5 }],
  });
});
