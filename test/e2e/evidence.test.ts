import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { aReport, aRun, aSummary, aTurn, aWrite, claiming } from '../../libs/domain/campaigns/test/builders.js';
import { ledgerState, readEvents } from '../support/feed.js';
import { ndjson } from '../support/ndjson.js';
import { startServer } from '../support/server.js';

const RECORD_BYTES = 100_000;
const REQUEST_BYTES = 400_000;
const CLEAN = { conflicts: 0, rejected: 0, problems: [] };
let server;

beforeAll(async () => {
  server = await startServer({
    env: { PROBATIVE_MAX_RECORD_BYTES: String(RECORD_BYTES), PROBATIVE_MAX_REQUEST_BYTES: String(REQUEST_BYTES) },
  });
});
afterAll(() => server.stop());

const post = (body, query = '', headers = {}) => server.post(`/v1/evidence?wait=true&${query}`, body, headers);
const stored = async (campaign, fields, list = 'events') =>
  (await readEvents(server, { stream: `campaign/${campaign}`, fields, list })).events;
const turnsOf = (campaign_id) => aRun({ campaign_id }).records;

async function figuresOf(id) {
  const { campaign } = await server.ask(
    `query($id: ID!) { campaign(id: $id) {
      framework transport finished eventCount release { id }
      cells { scenario arm n excluded groundingRate { mean min max n } recallHitRate { mean } terminations { reason count } }
      attribution { scenario metric links { kind reason effect { delta min max } } }
      turns { nodes { id role } }
    } }`,
    { id },
  );
  return campaign;
}

describe('the receipt', () => {
  test('counts a run and its turns, and the same content again as duplicates', async () => {
    const run = aRun({ campaign_id: 'counted' });
    expect(await post(run)).toMatchObject({ status: 200, body: { accepted: 3, duplicates: 0, ...CLEAN } });
    const before = await ledgerState(server);
    const reordered = JSON.stringify(Object.fromEntries(Object.entries(run).reverse()), null, 4);
    expect(await server.send(reordered)).toEqual({ accepted: 0, duplicates: 3, ...CLEAN });
    expect(await ledgerState(server)).toEqual(before);
  });

  test('gives a bad record its file, line and path, and stores the rest', async () => {
    const [one, two] = turnsOf('mixed');
    const bad = aTurn({ campaign_id: 'mixed', run_index: 2, ai_memory_ops: [aWrite({ ok: 'yes' })] });
    const body = `${ndjson([one])}\n${ndjson([bad])}{"turn_id": \n${ndjson([two])}`;
    const receipt = await server.send(body, 'file=turns.ndjson');
    expect(receipt).toMatchObject({ accepted: 2, rejected: 2 });
    expect(receipt.problems).toMatchObject([
      {
        kind: 'rejected',
        file: 'turns.ndjson',
        line: 3,
        path: '$.ai_memory_ops[0].ok',
        message: expect.stringContaining('true or false'),
      },
      { kind: 'rejected', file: 'turns.ndjson', line: 4 },
    ]);
    expect(await stored('mixed', 'payload', 'rejections')).toEqual([{ payload: JSON.stringify(bad) }]);

    const before = await ledgerState(server);
    expect(await server.send(body, 'file=turns.ndjson')).toEqual({ ...receipt, accepted: 0, duplicates: 2 });
    expect(await ledgerState(server)).toEqual(before);
  });

  test('points into a run file at its bad turn, and that run is excluded', async () => {
    const text = JSON.stringify(aRun({ campaign_id: 'nested', turns: [{}, { self_confidence: 'high' }] }), null, 2);
    const line = text.split('\n').findIndex((row) => row.includes('"high"')) + 1;
    expect(await server.send(text)).toMatchObject({
      accepted: 2,
      problems: [{ line, path: '$.records[1].self_confidence' }],
    });
    expect((await figuresOf('nested')).cells).toMatchObject([{ n: 0, excluded: 1, groundingRate: null }]);
  });

  test.each([
    ['NaN', (line) => line.replace('"self_confidence":0.5', '"self_confidence":NaN'), /NaN/, '$.self_confidence'],
    ['a trailing comma', (line) => line.replace(/}$/, ',}'), /comma/, '$'],
    ['its end cut off', (line) => line.slice(0, -30), /not valid JSON/, '$'],
    ['a Latin-1 letter', (line) => Buffer.from(line.replace('node-1', 'nöde'), 'latin1'), /UTF-8/, '$'],
    ['too many bytes', (line) => line.replace(/}$/, `,"notes":"${'x'.repeat(RECORD_BYTES)}"}`), /limit/, '$'],
  ])('a turn with %s keeps its run out of the figures until it is mended', async (name, damage, message, path) => {
    const id = name.replaceAll(' ', '-');
    const [one, two] = turnsOf(id);
    await server.send(one);
    const { problems } = await server.send(damage(JSON.stringify(two)));
    expect(problems).toMatchObject([{ path, message: expect.stringMatching(message) }]);
    expect((await figuresOf(id)).cells).toMatchObject([{ n: 0, excluded: 1 }]);
    await server.send(two);
    expect((await figuresOf(id)).cells).toMatchObject([{ n: 1, excluded: 0, groundingRate: { mean: 0.5 } }]);
  });

  test('reports a conflict every time, stores it once, and lets the first stand', async () => {
    const [first, second] = [1, 4].map((grounded) => aTurn({ campaign_id: 'disputed', ...claiming(grounded, 4) }));
    await server.send(first);
    const receipt = await server.send(second);
    expect(receipt).toMatchObject({ accepted: 0, duplicates: 0, conflicts: 1, problems: [{ kind: 'conflict' }] });
    expect(await server.send(second)).toEqual(receipt);
    expect(await stored('disputed', 'payload conflictsWith { payload }', 'conflicts')).toEqual([
      { payload: JSON.stringify(second), conflictsWith: { payload: JSON.stringify(first) } },
    ]);
    expect((await figuresOf('disputed')).cells[0].groundingRate.mean).toBe(0.25);
  });

  test.each([
    ['an unknown shape', '{"hello": 1}', /recogni|known/],
    ['a report with no campaign', aReport(), /\?campaign=/],
    [
      'a repeated key',
      '{"campaign_id": "twice", "scenario": "1", "pass": false, "pass": true}',
      /twice|duplicate|repeat/i,
    ],
    ['deep nesting', `{"scenario": "1", "x": ${'['.repeat(70)}${']'.repeat(70)}}`, /64/],
  ])('is 422 for %s', async (_, body, message) => {
    const reply = await post(body);
    expect(reply.headers.get('content-type')).toContain('application/problem+json');
    expect(reply).toMatchObject({
      status: 422,
      body: { accepted: 0, rejected: 1, problems: [{ message: expect.stringMatching(message) }] },
    });
  });

  test.each([
    ['no records', '\n', ''],
    ['a damaged gzip', gzipSync(ndjson(turnsOf('cut-short'))).subarray(0, 60), ''],
    ['an unusable campaign', aReport(), 'campaign=a%00b'],
  ])('is 400 for %s, and nothing is written', async (_, body, query) => {
    const before = await ledgerState(server);
    expect(await post(body, query)).toMatchObject({ status: 400, body: { code: 'BAD_INPUT' } });
    expect(await ledgerState(server)).toEqual(before);
  });
});

describe('limits', () => {
  test('an oversized record keeps its start, length and digest, and its neighbour is stored', async () => {
    const large = JSON.stringify(aReport({ log: 'x'.repeat(RECORD_BYTES) }));
    const receipt = await server.send(`${large}\n${ndjson([aReport({ scenario: '2' })])}`, 'campaign=large');
    expect(receipt).toMatchObject({ accepted: 1, rejected: 1, problems: [{ line: 1 }] });
    expect(await stored('large', 'payload oversized { length sha256 }', 'rejections')).toEqual([
      {
        payload: large.slice(0, 64 * 1024),
        oversized: { length: large.length, sha256: createHash('sha256').update(large).digest('hex') },
      },
    ]);
  });

  test('a request that is too large once decompressed is a 413 that names the limit', async () => {
    const before = await ledgerState(server);
    const reply = await post(gzipSync(ndjson(turnsOf('inflated')) + '\n'.repeat(REQUEST_BYTES)));
    expect(reply).toMatchObject({
      status: 413,
      body: { code: 'TOO_LARGE', detail: expect.stringMatching(/400,?000/) },
    });
    expect(await ledgerState(server)).toEqual(before);
  });
});

test('NUL, a lone surrogate and long numbers are kept as written', async () => {
  const report = (count) =>
    `{"scenario": "1", "pass": true, "reasons": ["a\\u0000b \\ud800"], "count": ${count}, "ratio": 1.10}`;
  expect(await server.send(report('9007199254740993'), 'campaign=exact')).toMatchObject({ accepted: 1 });
  expect(await stored('exact', 'payload')).toEqual([{ payload: report('9007199254740993') }]);
  // As doubles, the two counts are equal.
  expect(await server.send(report('9007199254740992'), 'campaign=exact')).toMatchObject({ conflicts: 1 });
});

test.each([
  ['an array', (turns) => JSON.stringify(turns, null, 2)],
  ['a BOM', (turns) => `\uFEFF${ndjson(turns)}`],
  ['CRLF and blank lines', (turns) => `\r\n${ndjson(turns).replaceAll('\n', '\r\n\r\n')}`],
  ['UTF-16LE', (turns) => Buffer.from(`\uFEFF${ndjson(turns)}`, 'utf16le')],
  ['UTF-16BE', (turns) => Buffer.from(`\uFEFF${ndjson(turns)}`, 'utf16le').swap16()],
  ['gzip', (turns) => gzipSync(ndjson(turns))],
])('turns saved with %s are the same evidence as clean ones', async (name, save) => {
  const turns = aRun({ campaign_id: name.replaceAll(' ', '-'), turns: [{ notes: 'größe 🙂' }, {}] }).records;
  expect(await server.send(save(turns))).toEqual({ accepted: 2, duplicates: 0, ...CLEAN });
  expect(await server.send(ndjson(turns))).toEqual({ accepted: 0, duplicates: 2, ...CLEAN });
});

describe('arrival order', () => {
  test('turns streamed backwards give the right figures before their run file arrives', async () => {
    // The write is in t9 and the recall in t10, so ordering the ids as text would lose the hit.
    const turns = [...Array(8).fill({}), { ai_memory_ops: [aWrite()] }, claiming(3, 4)];
    const run = aRun({ campaign_id: 'streamed', turns });
    for (const turn of run.records.toReversed()) expect(await server.send(turn)).toMatchObject({ accepted: 1 });
    const { cells } = await figuresOf('streamed');
    expect(cells).toMatchObject([{ n: 1, groundingRate: { mean: 0.75 }, recallHitRate: { mean: 1 } }]);
    expect(await server.send(run)).toEqual({ accepted: 1, duplicates: 10, ...CLEAN });
    expect((await figuresOf('streamed')).cells).toEqual(cells);
  });

  test('any order gives the same answers, even when they are read half-way', async () => {
    const documentsOf = (campaign_id) => {
      const run = (control_arm, run_index, receiver) =>
        aRun({ campaign_id, control_arm, run_index, turns: [{ ai_memory_ops: [aWrite()] }, receiver] });
      const runs = [
        run('treatment', 1, claiming(3, 4)),
        run('cold', 1, claiming(0, 4)),
        run('cold', 2, { llm_model_sku: 'other' }),
      ];
      return [
        ...runs,
        ...runs[0].records,
        ...run('treatment', 2, claiming(1, 4)).records,
        run('stubbed', 1, { refusals: 'none' }),
        aReport({ tls_mode: 'tls', agent_group: 'hermes' }),
        aSummary({ campaign_id }),
      ];
    };
    const documents = documentsOf('ordered');
    await server.send(documents, 'campaign=ordered');
    const expected = await figuresOf('ordered');
    expect(expected.attribution.find(({ metric }) => metric === 'GROUNDING_RATE').links).toContainEqual({
      kind: 'TOTAL',
      reason: null,
      effect: { delta: 0.5, min: 0.25, max: 0.75 },
    });

    let count = 0;
    const orders = fc.shuffledSubarray([...documents.keys()], { minLength: documents.length });
    await fc.assert(
      fc.asyncProperty(orders, fc.integer({ min: 1, max: documents.length - 1 }), async (order, pause) => {
        const id = `shuffled-${count++}`;
        const shuffled = order.map((index) => documentsOf(id)[index]);
        await server.send(shuffled.slice(0, pause), `campaign=${id}`);
        await figuresOf(id);
        await server.send(shuffled.slice(pause), `campaign=${id}`);
        expect(await figuresOf(id)).toEqual(expected);
      }),
      { seed: 7, numRuns: 20 },
    );
  });
});

describe('the formats that import reads', () => {
  const CALLS = 'id;actor_id\nsheet-1;desk\n';
  const TURNS = 'conversation_id;turn_index;speaker;text\nsheet-1;1;agent;Olé\n';
  const POLICY = readFileSync(new URL('../../examples/policies/strict.yaml', import.meta.url), 'utf8');

  async function postForm(files) {
    const body = new FormData();
    for (const [name, text] of Object.entries(files)) body.append(name, new Blob([Buffer.from(text, 'latin1')]), name);
    const response = await fetch(`${server.url}/v1/evidence?wait=true`, { method: 'POST', body });
    return { status: response.status, body: await response.json() };
  }

  test('a form holds a pair of CSV tables, as Excel saves them', async () => {
    expect(await postForm({ 't.csv': TURNS, 'c.csv': CALLS })).toMatchObject({ body: { accepted: 1, ...CLEAN } });
    const { events } = await readEvents(server, { stream: 'session/sheet-1', fields: 'payload source { file line }' });
    expect(events).toMatchObject([{ payload: expect.stringContaining('Olé'), source: { file: 't.csv', line: 2 } }]);
  });

  test('a form holds a pair of tables beside results', async () => {
    const [calls, turns] = [CALLS, TURNS].map((text) => text.replace('sheet-1', 'sheet-2'));
    const junit = '<testsuite name="s"><testcase name="t"/></testsuite>';
    const { body } = await postForm({ 't.csv': turns, 'junit.xml': junit, 'c.csv': calls });
    expect(body).toMatchObject({ ...CLEAN, evaluations: [expect.any(String)], finishedCalls: { withoutActor: 0 } });
  });

  test('a bad cell is reported at its own row', async () => {
    const { body } = await postForm({ 'c.csv': CALLS, 't.csv': `${TURNS}sheet-1;2;robot;Hi\n` });
    expect(body.problems).toMatchObject([{ file: 't.csv', line: 3, path: '$.turns[1].speaker' }]);
  });

  test.each([
    ['a table of conversations alone', () => post(CALLS), 400, /needs exactly one table of turns/],
    ['a form with only that table', () => postForm({ 'c.csv': CALLS }), 400, /c\.csv: a table of conversations needs/],
    ['a form with other files', () => postForm({ a: '{}', b: '{}' }), 400, /^a: this is empty, or holds no results/],
    ['a sheet beside an empty file', () => postForm({ 't.csv': TURNS, 'e.csv': '' }), 400, /^e\.csv: this is empty/],
    ['broken YAML', () => post('kind: probative.policy\nkind: x'), 400, /YAML at line 2/],
    ['YAML that holds itself', () => post('&a [*a]', 'file=a.yaml'), 400, /unusable alias/],
    ['long YAML', () => post(POLICY + '#'.repeat(70_000)), 413, /65536 bytes/],
  ])('%s is refused, and nothing is stored', async (_, send, status, detail) => {
    const before = await ledgerState(server);
    expect(await send()).toMatchObject({ status, body: { detail: expect.stringMatching(detail) } });
    expect(await ledgerState(server)).toEqual(before);
  });

  test('YAML is known by its kind, or by its name', async () => {
    expect(await server.send(POLICY)).toMatchObject({ accepted: 1, ...CLEAN });
    const call = 'id: typed-1\nturns:\n  - { speaker: agent, text: Hi }\n';
    expect(await post(call, 'file=call.yml')).toMatchObject({ body: { accepted: 1, ...CLEAN } });
  });

  test('JSON stays JSON under any name and content type', async () => {
    const headers = { 'content-type': 'multipart/form-data; boundary=x' };
    const { body } = await post(ndjson(turnsOf('misnamed')), 'file=turns.yaml', headers);
    expect(body).toMatchObject({ accepted: 2, ...CLEAN });
  });
});
