import { readFileSync } from 'node:fs';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';
import { logOf, metricsOf } from '../support/telemetry.js';

const PRIVATE = 'zebrafinch';
let server;

beforeAll(async () => {
  server = await startServer({
    env: {
      PROBATIVE_LOG_LEVEL: 'debug',
      PROBATIVE_PROT: PRIVATE,
      PROBATIVE_SHUTDOWN_DELAY_MS: '600000',
      PROBATIVE_DECISION_TIMEOUT_MS: '30000',
    },
  });
});
afterAll(() => server.stop('SIGKILL'));

const get = (path, headers = {}) => fetch(server.url + path, { headers });
const linesOf = (id) =>
  eventually(() => {
    const lines = logOf(server).filter(({ requestId }) => requestId === id);
    expect(lines).not.toEqual([]);
    return lines;
  });

test('warns of an unknown setting, by name only', () => {
  expect(logOf(server).filter(({ variable }) => variable)).toMatchObject([
    { level: 'warn', variable: 'PROBATIVE_PROT' },
  ]);
});

test('counts what was recorded', async () => {
  const turn = { session_id: 'counted', request_id: '1', speaker: 'agent', text: 'Hello.' };
  const { action } = (await server.post('/v1/decisions', turn)).body;
  await server.post('/v1/decisions', turn);
  await server.send('not json');
  const call = (text) => ({ id: 'twice', turns: [{ speaker: 'agent', text }] });
  await get('/no/such/route');
  await eventually(async () =>
    expect(await metricsOf(server)).toMatchObject({
      'probative_http_requests_total{method="POST",route="/v1/decisions",status="200"}': 2,
      'probative_http_request_duration_seconds_count{method="POST",route="/v1/decisions",status="200"}': 2,
      'probative_http_requests_total{method="GET",route="unmatched",status="404"}': 1,
      'probative_events_total{type="probative.rejection",outcome="accepted"}': 1,
      [`probative_decisions_total{action="${action}"}`]: 1,
      probative_rejections_total: 1,
      probative_conflicts_total: 0,
      'probative_lag_events{shard="7"}': 0,
      process_resident_memory_bytes: expect.any(Number),
    }),
  );
  await server.send(call('One thing.'));
  expect(await server.send(call('Another thing.'))).toMatchObject({ conflicts: 1 });
  await eventually(async () => expect((await metricsOf(server)).probative_conflicts_total).toBe(1));
});

test('keeps a request id in the reply, the problem and one log line', async () => {
  const { headers, body } = await server.post('/v1/decisions', {}, { 'x-request-id': 'mine-1' });
  expect([headers.get('x-request-id'), body.requestId]).toEqual(['mine-1', 'mine-1']);
  expect(await linesOf('mine-1')).toEqual([
    {
      level: 'info',
      time: expect.any(String),
      requestId: 'mine-1',
      method: 'POST',
      route: '/v1/decisions',
      status: 400,
      durationMs: expect.any(Number),
      submitter: 'local',
      msg: 'Request',
    },
  ]);
});

test.each(['two words', 'x'.repeat(129), '"quoted"'])('replaces the request id %s', async (id) => {
  expect((await get('/healthz', { 'x-request-id': id })).headers.get('x-request-id')).toMatch(/^[0-9a-f-]{36}$/);
});

test.each(['/nowhere', '/graphiql/%E0%A4'])('gives %s an id and a line, though no route takes it', async (path) => {
  const response = await get(path);
  const { requestId } = await response.json();
  expect(response.headers.get('x-request-id')).toBe(requestId);
  expect(await linesOf(requestId)).toMatchObject([{ route: 'unmatched', status: response.status }]);
});

test('logs and counts nothing that a sender wrote', async () => {
  await server.post('/v1/decisions', { session_id: PRIVATE, request_id: PRIVATE, text: PRIVATE });
  await server.post(`/voice/process?actor_id=${PRIVATE}`, `CallSid=c&SpeechResult=${PRIVATE}`);
  await server.send(`{"text": ${PRIVATE}`, `file=${PRIVATE}`);
  await server.post('/graphql', { query: `{ ${PRIVATE} }` });
  await server.post('/graphql', PRIVATE);
  await get(`/graphql?query=${PRIVATE}&variables=${PRIVATE}`);
  await get(`/graphiql/${PRIVATE}`);
  await get(`/${PRIVATE}%`);
  await get('/metrics', { authorization: `Bearer ${PRIVATE}`, 'x-request-id': 'last' });
  expect(await linesOf('last')).toMatchObject([{ status: 401 }]);
  expect(server.output.stderr + Object.keys(await metricsOf(server)).join()).not.toContain(PRIVATE);
});

test('the OpenAPI description has exactly the routes of the server, with their scopes', async () => {
  const document = await (await get('/openapi.json')).json();
  expect(document).toEqual(JSON.parse(readFileSync('schemas/openapi.json', 'utf8')));
  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { security }]) => {
      const needs =
        security.length === 0 ? 'nothing' : security[1] ? Object.keys(security[1])[0] : security[0].bearer[0];
      return `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')} ${needs}`;
    }),
  );
  const served = logOf(server)
    .filter(({ msg, method }) => msg === 'Route' && method !== 'HEAD')
    .map(({ method, route, needs }) => `${method} ${route} ${needs}`);
  expect(described.sort()).toEqual(served.sort());
});

test('after SIGTERM it is not ready, and still answers during the delay', async () => {
  expect((await get('/readyz')).status).toBe(200);
  server.child.kill('SIGTERM');
  await eventually(async () =>
    expect(await (await get('/readyz')).json()).toMatchObject({ status: 503, detail: 'Not ready: shutting down.' }),
  );
  expect((await get('/v1/limits')).status).toBe(200);
});
