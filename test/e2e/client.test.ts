import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { ApiClient, gql, Sender } from '../../libs/client/src/index.js';
import { all } from '../../libs/write/formats/test/support.js';
import { ROOT } from '../../scripts/lib/lifecycle.js';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';

let server;
let api;
let front;
/** What the server's front does to the next requests: `refuse` one, say that it is `busy`, or store it and `drop` its reply. */
let faults = [];
let requests = 0;

beforeAll(async () => {
  server = await startServer();
  front = createServer(async (request, response) => {
    const [fault, body] = [faults.shift(), await buffer(request)];
    requests++;
    if (fault === 'refuse') return response.writeHead(502).end('Bad gateway');
    if (fault === 'busy') return response.writeHead(503, { 'retry-after': '1' }).end('Busy');
    const headers = Object.entries(request.headers).filter(([name]) => /^(content-type|se)/.test(name));
    const reply = await server.post(request.url, body, Object.fromEntries(headers));
    if (fault === 'drop') return response.destroy();
    response.writeHead(reply.status).end(reply.text);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  api = new ApiClient(`http://127.0.0.1:${front.address().port}`);
});
afterAll(async () => {
  front.close();
  await server.stop();
});
beforeEach(() => {
  [faults, requests] = [[], 0];
});

const trial = (evaluation, task, pass = true) => ({
  kind: 'probative.trial',
  evaluation,
  task: `t${task}`,
  scores: { pass },
});
const trials = (evaluation, count) => Array.from({ length: count }, (_, i) => trial(evaluation, i));

async function numbersOf({ id }) {
  const query = 'query ($id: ID) { senders(id: $id) { received missing { from to } reused declaredUpTo } }';
  return (await server.ask(query, { id })).senders[0];
}

describe('a sender', () => {
  test('batches and numbers its records, and stores each once through refusals and lost replies', async () => {
    const sender = new Sender(api, 'harness', { batchSize: 10, lingerMs: 60_000 });
    faults = ['refuse', 'drop', undefined, 'refuse'];
    for (const record of trials('batched', 25)) await sender.send(record);
    expect(await sender.close()).toMatchObject({ accepted: 15, duplicates: 10, rejected: 0, problems: [] });
    expect(requests).toBe(7);
    expect(await numbersOf(sender)).toEqual({ received: 25, missing: [], reused: [], declaredUpTo: 25 });
  });

  test('sends a short batch by itself after a while', async () => {
    const sender = new Sender(api, 'slow', { lingerMs: 10 });
    await sender.send(trial('lingered', 0));
    await eventually(async () => expect(await numbersOf(sender)).toMatchObject({ received: 1 }));
  });

  test('keeps its order when nobody waits for it', async () => {
    const sender = new Sender(api, 'eager', { batchSize: 4 });
    await Promise.all(trials('eager', 30).map((record) => sender.send(record)));
    await sender.close();
    const [{ events }] = await all(api.feed({ stream: 'evaluation/eager' }));
    expect(events.map(({ payload }) => JSON.parse(payload).task)).toEqual(trials('', 30).map(({ task }) => task));
  });

  test('names a rejected or conflicting record by its number, even in a batch with no good one', async () => {
    const sender = new Sender(api, 'faulty', { next: 1, batchSize: 2 });
    const invalid = (task) => ({ ...trial('f', task), status: 'UNHEARD_OF' });
    const records = [trial('f', 0), trial('f', 1), trial('f', 2), trial('f', 1, false), invalid(1), invalid(2)];
    for (const record of records) await sender.send(record);
    const { problems } = await sender.close();
    expect(problems.map(({ kind, index }) => [kind, index])).toEqual([
      ['conflict', 4],
      ['rejected', 5],
      ['rejected', 6],
    ]);
    expect(await numbersOf(sender)).toMatchObject({ received: 6, missing: [] });
  });

  test('keeps what it could not send, and the server knows that it is missing', async () => {
    const sender = new Sender(api, 'cut-off', { retryMs: 0, lingerMs: 60_000 });
    await sender.send(trial('late', 0));
    faults = [undefined, 'refuse'];
    await expect(sender.close()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(sender.unsent).toEqual([trial('late', 0)]);
    expect(await numbersOf(sender)).toMatchObject({ missing: [{ from: 1, to: 1 }] });
    expect(await sender.close()).toMatchObject({ accepted: 1 });
    expect(await numbersOf(sender)).toMatchObject({ missing: [] });
  });

  test('gives up on a server that keeps asking it to wait', async () => {
    const sender = new Sender(api, 'impatient', { retryMs: 0, lingerMs: 60_000 });
    await sender.send(trial('impatient', 0));
    faults = ['busy'];
    await expect(sender.flush()).rejects.toMatchObject({ name: 'ApiError', code: 'UNAVAILABLE' });
    expect(requests).toBe(1);
  });

  test('does not repeat a request that is refused for good', async () => {
    const sender = new Sender(api, 'wrong', { parameters: { date_order: 'sideways' } });
    await sender.send({ id: 'c', turns: [] });
    await expect(sender.flush()).rejects.toMatchObject({ code: 'BAD_INPUT' });
    expect([requests, sender.unsent.length]).toEqual([1, 1]);
  });

  test('after a restart goes on from a stored count, or else under a new id', async () => {
    const first = new Sender(api, 'kept', { next: 1 });
    await first.send(trial('kept', 0));
    await first.close();
    const second = new Sender(api, 'kept', { next: first.next });
    await second.send(trial('kept', 1));
    await second.close();
    expect(await numbersOf(second)).toMatchObject({ received: 2, reused: [], missing: [] });
    expect(new Sender(api, 'kept').id).not.toBe(new Sender(api, 'kept').id);
  });

  test.each([[[]], ['text'], [{ sequence: 3 }]])('refuses %j, and gives it no number', async (record) => {
    const sender = new Sender(api, 'strict');
    await expect(sender.send(record)).rejects.toMatchObject({ code: 'BAD_INPUT' });
    expect(sender.next).toBe(1);
  });
});

describe('the feed', () => {
  test('resumes from any page with each later event once, though the server is away', async () => {
    await api.addEvidence(trials('fed', 7));
    const read = (after) => all(api.feed({ stream: 'evaluation/fed', first: 3, after }));
    const pages = await read();
    expect(pages.map(({ events }) => events.length)).toEqual([3, 3, 1]);
    faults = ['drop', 'refuse'];
    expect(await read(pages[0].cursor)).toEqual(pages.slice(1));
    expect(await read(pages[2].cursor)).toEqual([]);
  });

  test('is followed until it is aborted', async () => {
    const stop = new AbortController();
    const seen = [];
    await api.addEvidence(trial('followed', 0));
    for await (const { events } of api.feed({
      stream: 'evaluation/followed',
      follow: true,
      pollMs: 5,
      signal: stop.signal,
    })) {
      seen.push(...events.map(({ streamPosition }) => streamPosition));
      if (seen.length === 3) stop.abort();
      else void api.addEvidence(trial('followed', seen.length));
    }
    expect(seen).toEqual([0, 1, 2]);
  });

  test("fails with the server's code on a cursor that is none", () =>
    expect(all(api.feed({ after: 'nonsense' }))).rejects.toMatchObject({ name: 'ApiError', code: 'BAD_INPUT' }));
});

describe('a list', () => {
  const listed = (field) =>
    gql(`query ($after: String) { ${field} { nodes { streamPosition } pageInfo { hasNextPage endCursor } } }`);
  beforeAll(() => api.addEvidence(trials('listed', 5)));

  test('is read a page at a time, and only as far as it is wanted', async () => {
    const document = listed('page: events(stream: "evaluation/listed", first: 2, after: $after)');
    expect((await all(api.nodes(document, {}))).map(({ streamPosition }) => streamPosition)).toEqual([0, 1, 2, 3, 4]);
    await api.nodes(document, {}).next();
    expect(requests).toBe(4);
  });

  test.each([
    'events(first: 2, after: $after)',
    'other: events(after: $after) { nodes { id } } page: events(first: 2)',
  ])('that cannot be followed is refused: %s', (field) =>
    expect(all(api.nodes(listed(field), {}))).rejects.toThrow(/must take `after: \$after`, and have the alias `page`/),
  );
});

test('importing the client loads no server code', async () => {
  const hook = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(1, url + ' '), next(url, context));`;
  const program = `import { register } from 'node:module';
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    await import('probative/client');`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: ROOT,
  });
  const owners = [...stdout.matchAll(/(?:node_modules\/((?:@[^/]+\/)?[^/]+)|dist\/(libs\/\S+?)\/src)\//g)];
  expect([...new Set(owners.map(([, library, own]) => library ?? own))].sort()).toEqual([
    '@0no-co/graphql.web',
    'es-toolkit',
    'gql.tada',
    'graphql',
    'jsonc-parser',
    'ky',
    'libs/client',
    'libs/domain/events',
    'libs/domain/graphql',
    'libs/domain/proofs',
    'luxon',
    'zod',
  ]);
});
