// Signing in at a certified OpenID provider, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { launchBrowser } from '../support/browser.js';
import { startServer } from '../support/server.js';

const [AUDIENCE, CLIENT, SECRET] = ['urn:probative', 'console', 'a secret: +/='];
const issuerServer = createServer();
let browser, server, issuer, provider, page;
let isRefusing = false;

/** Stands in for the person at the issuer's own form. */
async function interact(request, response) {
  if (isRefusing) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ accountId: 'reader', clientId: CLIENT });
  grant.addOIDCScope('openid');
  grant.addResourceScope(AUDIENCE, 'probative:read');
  return provider.interactionFinished(request, response, {
    login: { accountId: 'reader' },
    consent: { grantId: await grant.save() },
  });
}

beforeAll(async () => {
  await once(issuerServer.listen(0, '127.0.0.1'), 'listening');
  issuer = `http://127.0.0.1:${issuerServer.address().port}`;
  const env = {
    PROBATIVE_OIDC_ISSUER: issuer,
    PROBATIVE_OIDC_AUDIENCE: AUDIENCE,
    PROBATIVE_OIDC_CLIENT_ID: CLIENT,
    PROBATIVE_OIDC_CLIENT_SECRET: SECRET,
    PROBATIVE_OIDC_SIGN_IN_PARAMETERS: `scope=openid+probative:read&resource=${AUDIENCE}`,
  };
  [browser, server] = await Promise.all([launchBrowser(), startServer({ env })]);
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  provider = new Provider(issuer, {
    clients: [{ client_id: CLIENT, client_secret: SECRET, redirect_uris: [`${server.url}/sign-in/callback`] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [SECRET] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: 'probative:read', accessTokenFormat: 'jwt' }) },
    },
  });
  const answer = provider.callback();
  issuerServer.on('request', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : answer)(request, response),
  );
});
afterAll(() => Promise.all([browser?.close(), server?.stop(), issuerServer.close().closeAllConnections()]));
beforeEach(async () => (page = await (await browser.newContext({ baseURL: server.url })).newPage()));

async function signIn(address) {
  await page.goto(address);
  await Promise.all([page.waitForEvent('load'), page.getByRole('link', { name: /^Sign in at/ }).click()]);
}

test('it returns to the page that was asked for, with the scopes of the token', async () => {
  await signIn('/findings?status=NOT_RESOLVED');
  expect(page.url()).toBe(`${server.url}/findings?status=NOT_RESOLVED`);
  expect(await page.getByRole('heading').first().innerText()).toBe('Findings');
  expect(await page.getByRole('link', { name: 'Import' }).count()).toBe(0);
});

test('an answer that this browser did not ask for signs nobody in', async () => {
  const answer = page.waitForRequest(/sign-in\/callback/);
  await signIn('/');
  const callback = (await answer).url();
  const other = await (await browser.newContext()).newPage();
  expect((await other.goto(callback)).status()).toBe(401);
  await other.request.get(`${server.url}/sign-in/oidc`, { maxRedirects: 0 });
  expect((await other.goto(callback)).status()).toBe(401);
  expect((await other.goto(server.url)).status()).toBe(401);
});

test("the issuer's refusal is shown", async () => {
  isRefusing = true;
  await signIn('/');
  expect(await page.getByRole('main').innerText()).toContain('did not sign you in: access_denied');
});
