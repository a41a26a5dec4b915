import { once } from 'node:events';
import { connect } from 'node:net';
import { getIntrospectionQuery } from 'graphql';
import pg from 'pg';
import { peakMibOf } from '../../scripts/lib/process-usage.js';
import { CASES } from '../../scripts/limits/cases.js';
import { CAPPED, exchange } from '../../scripts/limits/exchange.js';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';

const call = (id, turns = 1) => JSON.stringify({ id, turns: Array(turns).fill({ text: 'a' }) });

describe('under a 512 MiB cap', () => {
  let server;
  beforeAll(async () => (server = await startServer({ env: CAPPED, args: ['--demo'] })));
  afterAll(() => server.stop());

  async function expectWell() {
    expect(await server.ask('{ campaign(id: "synthetic-rc2") { id } }')).toEqual({ campaign: { id: 'synthetic-rc2' } });
    // Only Linux has /proc. Elsewhere the heap flag is the whole check.
    if (process.platform === 'linux') expect(peakMibOf(server.child.pid)).toBeLessThan(512);
  }

  test.each(CASES)('%s is refused, and the server goes on', async (_name, make, status, says) => {
    expect(await exchange(server.url, make())).toMatchObject({ status, text: expect.stringMatching(says) });
    await expectWell();
  });

  test('a compiled query is costed anew for each set of variables', async () => {
    const query = 'query ($n: Int) { releases(first: $n) { nodes { campaigns(first: $n) { nodes { id } } } } }';
    const statuses = [];
    for (const n of [2, 2, 2, 500, 2])
      statuses.push((await server.post('/graphql', { query, variables: { n } })).status);
    expect(statuses).toEqual([200, 200, 200, 400, 200]);
  });

  test('introspection is answered', async () => {
    expect((await server.ask(getIntrospectionQuery())).__schema.queryType.name).toBe('Query');
  });

  test('finished calls expand into many times their size', async () => {
    const calls = Array.from({ length: 15 }, (_, i) => call(`long-${i}`, 2000));
    expect(await server.send(calls.join('\n'))).toMatchObject({ accepted: 30_000, rejected: 0 });
    await expectWell();
  });
});

describe('with a 256 MiB heap', () => {
  let server;
  beforeAll(async () => (server = await startServer({ env: CAPPED })));
  afterAll(() => server.stop());

  const [entities, breaks] = [(count) => '&lt;'.repeat(count), (count) => '\n'.repeat(count)];
  const attributes = (count, value) => Array.from({ length: count }, (_, i) => `a${i}="${value}"`).join(' ');

  test.each([
    ['one text', () => `<failure>${entities(10_000_000)}</failure>`],
    ['many texts', () => `<failure>${entities(4000)}</failure>`.repeat(2500)],
    ['one attribute', () => `<failure message="${breaks(10_000_000)}"/>`],
    ['many attributes', () => `<failure ${attributes(100, breaks(100_000))}/>`],
    ['its output', () => `<failure/><system-out><![CDATA[${']'.repeat(10_000_000)}]]></system-out>`],
  ])('a test case with ten million parts in %s is read', async (name, content) => {
    const report = `<testsuite><testcase name="${name}">${content()}</testcase></testsuite>`;
    // The trial, and the record of its file.
    expect(await server.send(report)).toMatchObject({ accepted: 2, rejected: 0 });
  });
});

describe('with low limits', () => {
  let server;
  const env = {
    PROBATIVE_MAX_REJECTIONS: '2',
    PROBATIVE_MAX_BULK_BYTES: '2000',
    PROBATIVE_STATEMENT_TIMEOUT_MS: '2000',
    PROBATIVE_HEADERS_TIMEOUT_MS: '1000',
    PROBATIVE_REQUEST_TIMEOUT_MS: '8000',
  };
  beforeAll(async () => (server = await startServer({ env })));
  afterAll(() => server.stop());

  function sendPart(text) {
    const { hostname, port, host } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    socket.write(`POST /v1/evidence HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\n${text}`);
    return socket;
  }

  test('too many rejections end a request, which says what was stored', async () => {
    const { status, body } = await server.post(
      '/v1/evidence',
      [call('before'), 'x', 'y', 'z', call('after')].join('\n'),
    );
    expect([status, body]).toMatchObject([
      400,
      { accepted: 1, rejected: 3, detail: expect.stringMatching(/stopped at line 5/) },
    ]);
    expect(await server.send([call('before'), call('after')].join('\n'))).toMatchObject({ accepted: 1, duplicates: 1 });
  });

  test('uploads wait for room, which one that is abandoned gives back', async () => {
    const upload = (chunked) =>
      exchange(server.url, { path: '/v1/evidence', body: call('room').padEnd(3000), chunked });
    const stalled = sendPart('Content-Length: 1500\r\n\r\n{');
    await eventually(async () => expect((await upload(false)).status).toBe(503));
    expect(await upload(true)).toMatchObject({
      status: 503,
      headers: { 'retry-after': '1' },
      text: expect.stringContaining('PROBATIVE_MAX_BULK_BYTES'),
    });
    stalled.destroy();
    await eventually(async () => expect((await upload(true)).status).toBe(200));
  });

  test.each([
    ['headers', ''],
    ['a body', 'Content-Length: 10\r\n\r\n{'],
  ])('waiting in vain for %s ends in 408', async (_name, text) => {
    const [answer] = await once(sendPart(text), 'data');
    expect(String(answer)).toMatch(/^HTTP\/1.1 408 .*PROBATIVE_REQUEST_TIMEOUT_MS/s);
  });

  test('a statement that waits too long is given up, but a rebuild waits on', async () => {
    const holder = new pg.Client(server.store.env.DATABASE_URL);
    await holder.connect();
    await holder.query('begin; lock table ledger_shards in access exclusive mode');
    const rebuild = server.post('/graphql', { query: 'mutation { rebuildReadModels { events } }' });
    const answers = [
      await server.post('/graphql', { query: '{ events { nodes { id } } }' }),
      await server.post('/v1/evidence', call('blocked')),
    ];
    await holder.end();
    for (const answer of answers)
      expect(answer).toMatchObject({ status: 503, text: expect.stringContaining('PROBATIVE_STATEMENT_TIMEOUT_MS') });
    expect((await rebuild).body).toEqual({ data: { rebuildReadModels: { events: expect.any(Number) } } });
  });
});
