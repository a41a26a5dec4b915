import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { generateKeyPair } from 'jose';
import { aTurn } from '../../libs/domain/campaigns/test/builders.js';
import { runCli, spawnCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { AUDIENCE, startIssuer } from '../support/issuer.js';
import { introspect, rootOperations } from '../support/schema.js';
import { bearer, startServer } from '../support/server.js';
import { createStore, runSql } from '../support/store.js';

const SCOPES = ['ingest', 'read', 'text', 'triage', 'export', 'admin', 'erase'];
const PUBLIC = ['/healthz', '/readyz', '/openapi.json', '/graphiql', '/graphiql/start.js', '/graphiql/:name'];
const PUBLIC_FORMS = ['/sign-in', '/sign-out'];
const LEDGER = '{ ledger { origin } }';
const CREATE = `mutation($name: String!, $scopes: [Scope!]!, $expiresAt: String) {
  made: createApiKey(name: $name, scopes: $scopes, expiresAt: $expiresAt) { secret key { id } }
}`;

let store, server, admin;
beforeAll(async () => (store = await createStore()));
afterAll(() => store.remove());

const onFolder = (...args) => runCli(args, { env: store.env });
const withKey = (key, ...args) => runCli([...args, '--url', server.url], { env: { PROBATIVE_API_KEY: key } });
const graphql = (key, query, variables = {}) => server.post('/graphql', { query, variables }, bearer(key));
const codeOf = ({ body }) => body.code ?? body.errors?.[0].extensions.code;
const messageOf = ({ body }) => body.detail ?? body.errors[0].message;

async function createKey(scopes, { name = 'test', expiresAt = null } = {}) {
  const { body } = await graphql(admin, CREATE, { name, scopes: scopes.map((one) => one.toUpperCase()), expiresAt });
  return { id: body.data.made.key.id, secret: body.data.made.secret };
}

describe('with no credentials', () => {
  beforeAll(async () => (server = await startServer({ store })));
  afterAll(() => server.stop());

  /** fetch would not send another Host. */
  async function statusWith(headers) {
    const [response] = await once(request(`${server.url}/v1/limits`, { headers }).end(), 'response');
    return response.resume().statusCode;
  }

  test('only its own Host and Origin are served', async () => {
    const { port } = new URL(server.url);
    for (const headers of [{}, { host: `localhost:${port}` }, { host: `[::1]:${port}` }, { origin: server.url }])
      expect([headers, await statusWith(headers)]).toEqual([headers, 200]);
    const foreign = [
      ...['site.example', '127.0.0.1.site.example', 'localhost.site.example'].map((name) => ({
        host: `${name}:${port}`,
      })),
      ...['https://site.example', 'null', 'http://127.0.0.1:1'].map((origin) => ({ origin })),
    ];
    for (const headers of foreign) expect([headers, await statusWith(headers)]).toEqual([headers, 403]);
    expect((await server.post('/graphql', { query: LEDGER }, { origin: 'https://site.example' })).status).toBe(403);
  });

  test('a request that came through a proxy is refused by every service, with the remedy', async () => {
    const headers = { 'x-forwarded-for': '203.0.113.7' };
    const posts = ['/graphql', '/v1/evidence', '/v1/imports', '/v1/decisions', '/voice/process'];
    for (const path of [...posts, '/', '/findings', '/metrics', '/v1/limits', '/v1/exports/none']) {
      const response = await fetch(server.url + path, { method: posts.includes(path) ? 'POST' : 'GET', headers });
      expect([path, response.status, await response.text()]).toEqual([
        path,
        403,
        expect.stringMatching(/through a proxy.*x-forwarded-for.*probative keys create/),
      ]);
    }
    expect((await fetch(`${server.url}/healthz`, { headers })).status).toBe(200);

    const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
    socket.write('GET /v1/limits HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 403[^]*through a proxy/);
  });

  test('an address beyond loopback is refused', async () => {
    const other = await createStore();
    const result = await runCli(['serve', '--host', '0.0.0.0', '--port', '0'], { env: other.env });
    await other.remove();
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Refusing to listen on 0.0.0.0') });
  });

  test('the first key closes the server, and revoking the last does not open it', async () => {
    const { id, secret } = JSON.parse((await server.cli('keys', 'create', 'only', '--scope', 'all', '--json')).stdout);
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ ...bearer(secret), host: 'evidence.example', via: '1.1 edge' })).toBe(200);
    expect((await withKey(secret, 'keys', 'revoke', id)).code).toBe(0);
    expect([await statusWith({}), await statusWith(bearer(secret))]).toEqual([401, 401]);
  });

  test('commands on the store itself need no key, so a lost one can be replaced', async () => {
    expect(await onFolder('keys', 'create', 'no', '--scope', 'all', '--if-none')).toMatchObject({
      code: 0,
      stdout: '',
    });
    admin = (await onFolder('keys', 'create', 'admin', '--scope', 'all')).stdout.trim();
    await eventually(async () => expect(await statusWith(bearer(admin))).toBe(200));
  });
});

describe('with keys and an issuer', () => {
  let issuer, routes, operations;
  beforeAll(async () => {
    issuer = await startIssuer();
    const ROUTES_FILE = join(store.folder, 'routes');
    const NODE_OPTIONS = `--import ${new URL('../support/list-routes.js', import.meta.url).href}`;
    server = await startServer({ store, env: { ...issuer.env, ROUTES_FILE, NODE_OPTIONS } });
    routes = readFileSync(ROUTES_FILE, 'utf8').trim().split('\n');
    operations = rootOperations(await introspect(server, bearer(admin)));
  });
  afterAll(async () => {
    issuer.stop();
    await server.stop();
  });

  async function call(route, key) {
    const [method, path] = route.split(' ');
    const response = await fetch(server.url + path.replace(/:\w+|\*/g, 'none'), { method, headers: bearer(key) });
    await response.arrayBuffer();
    return response;
  }
  const guardedRoutes = () => routes.filter((route) => ![...PUBLIC, ...PUBLIC_FORMS].includes(route.split(' ')[1]));

  // First, because the issuer's keys are kept once they have been read.
  test('while the issuer is away its tokens get 503 and keys still work', async () => {
    const token = await issuer.token({ scope: 'probative:read' });
    issuer.away = true;
    expect(await graphql(token, LEDGER)).toMatchObject({ status: 503 });
    expect(await graphql(admin, LEDGER)).toMatchObject({ status: 200 });
    issuer.away = false;
    expect(await graphql(token, LEDGER)).toMatchObject({ status: 200 });
  });

  test('every route that is not public gives 401 with no credential, and 403 with no scope', async () => {
    expect(routes).toEqual(expect.arrayContaining(['POST /v1/evidence', 'GET /graphql', 'POST /graphql']));
    const scopeless = await issuer.token();
    for (const route of guardedRoutes()) {
      const { status, headers } = await call(route, null);
      const challenge = /\/voice\/|\/v1\/calls\//.test(route) ? 'Basic realm="Probative"' : 'Bearer';
      expect([route, status, headers.get('www-authenticate')]).toEqual([route, 401, challenge]);
      expect([route, (await call(route, scopeless)).status]).toEqual([route, 403]);
    }
    for (const path of PUBLIC) expect([200, 404]).toContain((await call(`GET ${path}`, null)).status);
  });

  test('every query and mutation gives 401 with no credential, and 403 with no scope', async () => {
    expect(operations.map(({ name }) => name)).toEqual(expect.arrayContaining(['events', 'retract']));
    const scopeless = await issuer.token();
    for (const { query } of [...operations, { query: '{ __schema { types { name } } }' }]) {
      expect([query, (await graphql(null, query)).status]).toEqual([query, 401]);
      expect([query, (await graphql(scopeless, query)).status]).toEqual([query, 403]);
    }
  });

  test('every route, query and mutation is refused without its scopes, and allowed with those alone', async () => {
    const allBut = await Promise.all(SCOPES.map((left) => createKey(SCOPES.filter((scope) => scope !== left))));
    const needed = async (name, isRefused) => {
      const refused = await Promise.all(allBut.map(({ secret }) => isRefused(secret)));
      const found = SCOPES.filter((_, i) => refused[i]);
      expect([name, found]).not.toEqual([name, []]);
      expect([name, await isRefused((await createKey(found)).secret)]).toEqual([name, false]);
      return found;
    };
    const scopes = {};
    for (const route of guardedRoutes().filter((one) => !one.endsWith(' /graphql')))
      scopes[route] = await needed(route, async (key) => (await call(route, key)).status === 403);
    for (const { name, description, query } of operations) {
      scopes[name] = await needed(name, async (key) => codeOf(await graphql(key, query)) === 'FORBIDDEN');
      const described = /Needs the scopes? ([\w ]+)\./.exec(description)?.[1].split(' and ') ?? ['read'];
      expect([name, described]).toEqual([name, scopes[name]]);
    }

    expect(scopes).toMatchObject({
      'POST /v1/evidence': ['ingest'],
      'POST /v1/imports': ['ingest'],
      'POST /v1/decisions': ['ingest'],
      'POST /voice/process': ['ingest'],
      'POST /v1/calls/:platform': ['ingest'],
      events: ['read'],
      campaigns: ['read'],
      backtest: ['read', 'text'],
      requestExport: ['export'],
      'GET /v1/exports/:id': ['export'],
      'GET /metrics': ['read'],
      retract: ['triage'],
      supersede: ['triage'],
      syncFindings: ['triage'],
      apiKeys: ['admin'],
      createApiKey: ['admin'],
      revokeApiKey: ['admin'],
      rebuildReadModels: ['admin'],
    });
  });

  test('a field is still guarded once its query has been compiled for someone else', async () => {
    const { secret } = await createKey(['read']);
    const query = '{ apiKeys { id } }';
    for (let i = 0; i < 3; i++) expect((await graphql(admin, query)).status).toBe(200);
    expect(await graphql(secret, query)).toMatchObject({ status: 403, body: { data: null } });
  });

  test('expired, revoked, unknown and malformed keys are refused, each with its cause', async () => {
    const expired = await createKey(['read'], { expiresAt: new Date(Date.now() + 3000).toISOString() });
    const revoked = await createKey(['read']);
    expect((await graphql(revoked.secret, LEDGER)).status).toBe(200);
    await graphql(admin, `mutation { revokeApiKey(id: "${revoked.id}") { id } }`);
    await eventually(async () => expect((await graphql(expired.secret, LEDGER)).status).toBe(401));

    for (const [authorization, cause] of [
      [`Bearer ${expired.secret}`, 'expired'],
      [`Bearer ${revoked.secret}`, 'revoked'],
      [`Bearer ${admin}x`, 'not known'],
      [`Basic ${admin}`, 'must be "Bearer"'],
      ['Bearer nonsense', 'token is refused'],
    ]) {
      const reply = await server.post('/v1/evidence', aTurn(), { authorization });
      expect([reply.status, codeOf(reply), messageOf(reply)]).toEqual([
        401,
        'UNAUTHENTICATED',
        expect.stringContaining(cause),
      ]);
    }
  });

  test('a secret is stored only as its hash, and is never logged', async () => {
    const { secret } = await createKey(['read']);
    const { DATABASE_URL, PROBATIVE_DATA_DIR } = store.env;
    const stored = DATABASE_URL
      ? (await runSql(DATABASE_URL, 'select data from ledger_events')).rows.map(({ data }) => data)
      : readdirSync(PROBATIVE_DATA_DIR, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
    const isStored = (text) => stored.some((content) => content.includes(text));
    expect(isStored(createHash('sha256').update(secret).digest('hex'))).toBe(true);
    expect(isStored(secret.slice(-43))).toBe(false);
    expect(server.output.stderr).not.toContain('pbk_');
  });

  test("a key's events say who made and revoked it, and give their reader no way in", async () => {
    const { id, secret } = await createKey(['admin']);
    const reader = await createKey(['read']);
    const eventsOfKey = async () => {
      const feed = '{ events(stream: "keys", first: 500) { nodes { id type identity submitter payload } } }';
      return (await graphql(reader.secret, feed)).body.data.events.nodes.filter(({ identity }) => identity === id);
    };
    const [creation] = await eventsOfKey();
    expect(creation.payload).not.toContain(secret.slice(-43));
    const { secretSha256 } = JSON.parse(creation.payload);
    for (const guess of [secretSha256, `pbk_${id}_${secretSha256}`])
      expect((await graphql(guess, LEDGER)).status).toBe(401);

    for (let i = 0; i < 2; i++) await graphql(admin, `mutation { revokeApiKey(id: "${id}") { id } }`);
    const events = await eventsOfKey();
    expect(events.map(({ type, submitter }) => [type, submitter.split(':').at(-1)])).toEqual([
      ['probative.key.created', 'admin'],
      ['probative.key.revoked', 'admin'],
    ]);
    const undone = await graphql(admin, `mutation { retract(event: "${events[1].id}", reason: "Undo") { eventId } }`);
    expect(codeOf(undone)).toBe('BAD_INPUT');
    await graphql(admin, 'mutation { rebuildReadModels { __typename } }');
    expect(messageOf(await graphql(secret, LEDGER))).toContain('revoked');
  });

  test('evidence that looks like a key event makes no key', async () => {
    const { apiKeys: before } = (await graphql(admin, '{ apiKeys { id } }')).body.data;
    const feed = await graphql(admin, '{ events(stream: "keys", first: 1) { nodes { payload } } }');
    const secretSha256 = createHash('sha256').update('pbk_forged').digest('hex');
    const key = { ...JSON.parse(feed.body.data.events.nodes[0].payload), id: 'forged', secretSha256 };
    const labels = { type: 'probative.key.created', stream: 'keys', subject: 'keys', identity: 'forged' };
    const documents = [key, { ...key, ...labels }, { ...labels, data: key }, aTurn({ campaign_id: 'keys' })];
    const headers = { ...bearer(admin), 'ce-type': labels.type, 'ce-subject': 'keys' };
    const records = documents.map((document, line) => ({
      ...labels,
      framing: 'json',
      line: line + 1,
      data: Buffer.from(JSON.stringify(document)).toString('base64'),
    }));
    const files = [{ ...labels, file: 'keys', campaign: 'keys', fileSha256: secretSha256, records }];
    for (const [path, body] of Object.entries({ evidence: documents, imports: { files } }))
      expect((await server.post(`/v1/${path}?wait=true`, body, headers)).body).toMatchObject({ rejected: 3 });
    expect((await graphql(admin, '{ apiKeys { id } }')).body.data.apiKeys).toEqual(before);
    expect((await graphql('pbk_forged', LEDGER)).status).toBe(401);
  });

  test.each([
    { scope: 'openid probative:read' },
    { scp: ['probative:read'] },
    { roles: ['probative:read', 'admin'] },
    { scope: 'probative:read probative:admin', permissions: ['probative:read'] },
    { scp: 'probative:read', roles: ['probative:read', 'probative:admin'] },
    { scope: 'openid profile email', realm_access: { roles: ['offline_access', 'probative:read'] } },
    { resource_access: { [AUDIENCE]: { roles: ['probative:read'] }, wiki: { roles: ['probative:admin'] } } },
  ])('a token with %j may read and nothing else', async (claims) => {
    const token = await issuer.token(claims);
    expect((await graphql(token, LEDGER)).status).toBe(200);
    expect((await graphql(token, '{ apiKeys { id } }')).status).toBe(403);
  });

  const scope = 'probative:read';
  test.each(
    Object.entries({
      'that has expired': () => issuer.token({ scope, exp: Math.floor(Date.now() / 1000) - 60 }),
      'that never expires': () => issuer.token({ scope, exp: undefined }),
      'that is not yet valid': () => issuer.token({ scope, nbf: Math.floor(Date.now() / 1000) + 600 }),
      'for another audience': () => issuer.token({ scope, aud: 'another' }),
      'of another issuer': () => issuer.token({ scope, iss: 'https://issuer.example' }),
      'with an unusable subject': () => issuer.token({ scope, sub: 'two\nlines' }),
      'signed with another key': async () =>
        issuer.token({ scope }, { key: (await generateKeyPair('ES256')).privateKey }),
      'signed with HS256': () =>
        issuer.token({ scope }, { alg: 'HS256', key: new TextEncoder().encode(JSON.stringify(issuer.jwk)) }),
      'with alg none': async () =>
        `${Buffer.from('{"alg":"none"}').toString('base64url')}.${(await issuer.token({ scope })).split('.')[1]}.`,
    }),
  )('a token %s gets 401', async (_, make) => {
    const reply = await graphql(await make(), LEDGER);
    expect([reply.status, messageOf(reply)]).toEqual([401, expect.stringContaining('The token is refused')]);
  });

  test('events name their submitter', async () => {
    const { id, secret } = await createKey(['ingest', 'triage'], { name: 'harness' });
    const token = await issuer.token({ scope: 'probative:ingest', sub: 'gateway' });
    await server.post('/v1/evidence?wait=true', aTurn({ campaign_id: 'named' }), bearer(secret));
    await graphql(
      secret,
      'mutation { retract(campaign: "named", reason: "A trial", author: "another") { __typename } }',
    );
    await server.post('/v1/decisions', { session_id: 'named', request_id: '1', text: 'Hello' }, bearer(token));
    const { body } = await graphql(admin, '{ events(first: 500) { nodes { stream submitter } } }');
    const submitters = (name) =>
      body.data.events.nodes.filter(({ stream }) => stream === name).map(({ submitter }) => submitter);
    expect(submitters('campaign/named')).toEqual([`key:${id}:harness`, `key:${id}:harness`]);
    expect(submitters('session/named')).toEqual(['oidc:gateway']);
  });

  test('a refused command stops with exit 2 and the cause', async () => {
    const { secret } = await createKey(['export']);
    for (const [key, command, cause] of [
      ['', ['gate', 'none'], 'set PROBATIVE_API_KEY'],
      ['pbk_wrong', ['import', 'examples/campaigns'], 'not known'],
      [secret, ['import', 'examples/campaigns'], 'needs the scope "ingest"'],
      [secret, ['query', '{ campaign(id: "named") { id } }'], 'needs the scope "read"'],
      [secret, ['report', 'named'], 'needs the scope "read"'],
      [`Created a key\n${secret}`, ['keys', 'list'], 'must hold one key'],
    ]) {
      const { code, stderr } = await withKey(key, ...command);
      expect([command, code, stderr]).toEqual([command, 2, expect.stringContaining(cause)]);
      expect(stderr).not.toContain(secret);
    }
  });
});

describe('with a limit of two requests a second', () => {
  let serving, url;
  beforeAll(async () => {
    serving = spawnCli(['serve', '--port', '0'], { env: { ...store.env, PROBATIVE_MAX_REQUESTS_PER_SECOND: '2' } });
    await eventually(() => expect(serving.output.stdout).toContain('Import'));
    [url] = /http:\S+/.exec(serving.output.stdout);
  });
  afterAll(() => {
    serving.child.kill();
    return serving.finished;
  });

  test('the greeting says that a key is needed, and its query sends one', () => {
    expect(serving.output.stdout).toContain('Requests need a credential');
    expect(serving.output.stdout).toMatch(/curl .*Authorization: Bearer \$PROBATIVE_API_KEY/);
  });

  test.each(['/v1/limits', '/graphql?query={__typename}'])(
    '%s answers 429 with Retry-After, to that key only',
    async (path) => {
      const other = (await onFolder('keys', 'create', 'other', '--scope', 'all')).stdout.trim();
      const get = (key) => fetch(url + path, { headers: bearer(key) });
      const replies = await Promise.all(Array.from({ length: 20 }, () => get(admin)));
      expect(replies.find(({ status }) => status === 429).headers.get('retry-after')).toBe('1');
      await eventually(async () => expect((await get(other)).status).not.toBe(401));
      expect((await get(other)).status).toBe(200);
      await eventually(async () => expect((await get(admin)).status).toBe(200));
    },
  );
});
