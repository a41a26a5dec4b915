import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agent, ASKS_FOR_DATA, HELLO } from '../../libs/domain/policy/test/streams.js';
import { launchBrowser, openTab } from '../support/browser.js';
import { runCli } from '../support/cli.js';
import { bearer, startServer } from '../support/server.js';

let browser, server, tab, admin, reader;
beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), startServer({ env: { PROBATIVE_MAX_PAGE_ROWS: '5' } })]);
  tab = await openTab(browser, server.url);
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

async function createKey(scopes, by) {
  const query = `mutation { made: createApiKey(name: "test", scopes: [${scopes}]) { secret key { id } } }`;
  return (await server.post('/graphql', { query }, bearer(by))).body.data.made;
}

async function signIn(secret) {
  await tab.page.getByLabel('API key or token').fill(secret);
  await Promise.all([tab.page.waitForEvent('load'), tab.page.keyboard.press('Enter')]);
}

test('an empty store gives a command that fills it, and takes an upload', async () => {
  const { page } = tab;
  await page.goto('/');
  const file = join(server.store.folder, 'first.csv');
  writeFileSync(file, 'task,score\na,1\nb,0\n');
  const [, , ...command] = (await page.locator('pre').innerText()).replace('FOLDER', file).split(' ');
  expect((await runCli(command)).stdout).toContain(`Stored in the server at ${server.url}.`);

  const json = (name, value) => ({ name, mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(value)) });
  const files = [json('a.json', { id: 'uploaded', turns: [agent(HELLO)] }), json('b.json', { unknown: true })];
  for (const counts of ['1 event accepted, 0 duplicates', '0 events accepted, 1 duplicate']) {
    await page.getByLabel('Or upload files').setInputFiles(files);
    await page.getByLabel(/^Actor/).fill('uploader');
    await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Upload', exact: true }).click()]);
    expect(await tab.text()).toMatch(new RegExp(`Receipt\\s+${counts}.* 1 rejected[^]*b.json, line 1`));
  }
  expect(await server.ask('{ session(id: "uploaded") { actors } }')).toEqual({ session: { actors: ['uploader'] } });
  expect([...(await tab.seriousAxeFindings()), ...tab.complaints]).toEqual([]);
});

test('with keys, a page asks for one and then opens, without speech', async () => {
  await server.send({ id: 'call', actor_id: 'clinic', turns: [agent(ASKS_FOR_DATA)] });
  admin = (await createKey('ADMIN, READ, TEXT, TRIAGE')).secret;
  reader = await createKey('READ', admin);

  expect((await tab.page.goto('/session?id=call')).status()).toBe(401);
  expect(await tab.seriousAxeFindings()).toEqual([]);
  await signIn('wrong');
  expect(await tab.text()).toContain('This key is not known.');
  await signIn(reader.secret);
  expect(await tab.text()).toMatch(/withheld/i);
  expect(await tab.page.content()).not.toContain('member ID?');
  await tab.follow('/event');
  expect(await tab.text()).toContain('lacks the scope "text"');
  expect(await tab.page.evaluate('document.cookie')).toBe('');
});

const revoke = ({ key }) =>
  server.post('/graphql', { query: `mutation { revokeApiKey(id: "${key.id}") { id } }` }, bearer(admin));

async function triage(reason) {
  await tab.page
    .getByLabel(/^Select:/)
    .first()
    .check();
  await tab.page.getByLabel('Reason').fill(reason);
  await Promise.all([
    tab.page.waitForEvent('load'),
    tab.page.getByRole('button', { name: 'Triage the ticked' }).click(),
  ]);
}

test('what was typed outlasts a refusal, and signing in again', async () => {
  const { page } = tab;
  const triager = await createKey('READ, TRIAGE', admin);
  await page.context().clearCookies();
  await page.goto('/findings?status=NOT_RESOLVED');
  await signIn(triager.secret);
  const expectKept = async (message) => {
    expect(await page.getByRole('alert').innerText()).toMatch(message);
    expect(await page.getByLabel('Reason').inputValue()).toBe('Known, and "fine" & <ok>');
    expect([
      await page
        .getByLabel(/^Select:/)
        .first()
        .isChecked(),
      await page.getByLabel(/^Status/).inputValue(),
    ]).toEqual([true, 'NOT_RESOLVED']);
  };
  await triage('Known, and "fine" & <ok>');
  await expectKept(/Not accepted/);

  await page.getByLabel('New class').selectOption('WONT_FIX');
  await revoke(triager);
  await triage('Known, and "fine" & <ok>');
  await signIn('wrong');
  await signIn(admin);
  await expectKept(/not sent/);
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Triage the ticked' }).click()]);
  expect(await page.getByRole('status').innerText()).toBe('Triaged 1 finding: classed as wont fix.');
  await page.reload();
  expect(await page.getByRole('status').count()).toBe(0);
});

test('a revoked key is signed out', async () => {
  await tab.page.getByRole('button', { name: 'Sign out' }).click();
  await signIn(reader.secret);
  await revoke(reader);
  await tab.page.goto('/session?id=call');
  expect(await tab.text()).toContain('This key was revoked');
  await signIn(admin);
  expect(await tab.text()).toContain(ASKS_FOR_DATA);

  await tab.page.getByRole('button', { name: 'Sign out' }).click();
  await tab.page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test("the cookie opens no API route, and serves no other site's form", async () => {
  const cookie = `probative=${admin}`;
  const post = (path, body, headers) => fetch(server.url + path, { method: 'POST', redirect: 'manual', body, headers });
  const { findings } = (
    await server.post('/graphql', { query: '{ findings { nodes { fingerprint } } }' }, bearer(admin))
  ).body.data;
  const form = new URLSearchParams({ fingerprint: findings.nodes[0].fingerprint, class: 'WONT_FIX', reason: 'Known' });

  expect((await post('/graphql', '{"query":"{ledger{origin}}"}', { cookie })).status).toBe(401);
  for (const from of [{}, { origin: 'https://site.example' }, { 'sec-fetch-site': 'same-site' }]) {
    expect((await post('/triage', form, { cookie, ...from })).status).toBe(403);
    expect((await post('/sign-in', `credential=${admin}`, from)).status).toBe(403);
  }
  // As behind a proxy that adds the credential.
  expect((await post('/triage', form, { ...bearer(admin), origin: 'https://site.example' })).status).toBe(403);
  expect(
    (await post('/graphql', '{"query":"{ledger{origin}}"}', { ...bearer(admin), 'sec-fetch-site': 'cross-site' }))
      .status,
  ).toBe(403);
  expect((await post('/triage', form, { cookie, origin: server.url })).status).toBe(303);

  for (const next of ['//site.example', '/\\site.example', 'https://site.example', '/\t/site.example']) {
    const reply = await post(`/sign-in?next=${encodeURIComponent(next)}`, 'credential=x', { origin: server.url });
    expect(reply.headers.get('location')).toBe('/');
  }
});
