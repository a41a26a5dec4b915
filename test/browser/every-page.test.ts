// Follows the links of every page, and sends each form twice: with no keys, then as three kinds of key.
import { join } from 'node:path';
import { consoleForms, consolePages, uploadAction } from '#lib/domain/pages';
import { aClaim, aReport, aRun, aSummary, aWrite } from '../../libs/domain/campaigns/test/builders.js';
import { agent, HELLO } from '../../libs/domain/policy/test/streams.js';
import { launchBrowser, openTab } from '../support/browser.js';
import { runCli } from '../support/cli.js';
import { bearer, startServer } from '../support/server.js';
import { sealing } from '../support/speech.js';
import { createStore } from '../support/store.js';

const MARKUP = `<img src=x onerror=alert(1)></td>"'&amp;`;
const LONG = `${MARKUP}${'long_name_'.repeat(8)}`;
const aCall = (id) => ({ id, actor_id: MARKUP, turns: [agent(HELLO), agent(`I am a real person. ${MARKUP}`)] });

let browser, store, server, admin;

beforeAll(async () => {
  store = sealing(await createStore());
  store.env.PROBATIVE_SIGNING_KEY_FILE = join(store.folder, 'keys', 'signing.key');
  await runCli(['keys', 'rotate'], { env: store.env });
  [browser, server] = await Promise.all([launchBrowser(), startServer({ store, args: ['--demo'] })]);
  const place = { campaign_id: LONG, release: LONG, completed_at: '2026-09-01T00:00:00Z' };
  const { problems } = await server.send(
    [
      aSummary({ ...place, scenarios: [aReport({ scenario: MARKUP, pass: false, reasons: [MARKUP] })] }),
      aRun({
        ...place,
        scenario_id: MARKUP,
        turns: [{ ai_memory_ops: [aWrite()] }, { claims_made: [aClaim(MARKUP)] }],
      }),
      ...[LONG, 'open', 'keyed'].map(aCall),
      { unknown: MARKUP },
    ],
    new URLSearchParams({ campaign: LONG }),
  );
  expect(problems).toHaveLength(1);
});
afterAll(async () => {
  await Promise.all([browser?.close(), server?.stop()]);
  await store?.remove();
});

async function tabOf(secret, options) {
  const tab = await openTab(browser, server.url, options);
  if (secret) await tab.page.context().addCookies([{ name: 'probative', value: secret, url: server.url }]);
  return tab;
}

async function createKey(scopes, more = '') {
  const query = `mutation { createApiKey(name: "test", scopes: [${scopes}] ${more}) { secret } }`;
  return (await server.post('/graphql', { query }, bearer(admin))).body.data.createApiKey.secret;
}

const routeOf = ({ pathname }) => pathname.replace(/[0-9a-f]{20}/, ':fingerprint');

/** Opens one address for each page and set of parameters that a link or a form leads to. */
async function crawl({ page, complaints }, { first = ['/'], onNewPage = async () => {} } = {}) {
  const [kinds, routes, posts] = [new Set(), new Set(), new Set()];
  const addresses = first.map((path) => server.url + path);
  for (const address of addresses) {
    const url = new URL(address);
    const kind = `${routeOf(url)} ${[...url.searchParams].flatMap(([name, value]) => (value ? name : [])).sort()}`;
    if (kinds.has(kind) || /\.csv|graphiql/.test(url.pathname)) continue;
    kinds.add(kind);
    url.hash = '';
    const status = (await page.goto(url.href)).status();
    const found = await page.evaluate(`({
      links: [...document.links].map((link) => link.href),
      forms: [...document.forms].map((form) => [form.method, form.action.split('#')[0], String(new URLSearchParams(new FormData(form)))]),
      faults: [
        ...document.querySelectorAll('img, script, [role=alert]'),
        ...[...document.querySelectorAll('a[href^="#"]')].filter((link) => !document.getElementById(link.hash.slice(1))),
      ].map((node) => node.outerHTML),
    })`);
    expect([url.href, status, found.faults, complaints]).toEqual([url.href, 200, [], []]);
    addresses.push(...found.links);
    for (const [method, action, query] of found.forms)
      if (method === 'post') posts.add(new URL(action).pathname);
      else addresses.push(`${action}?${query}`);
    if (!routes.has(routeOf(url))) await onNewPage(url.href);
    routes.add(routeOf(url));
  }
  return { routes: [...routes].sort(), posts: [...posts].sort() };
}

/** Fills a form in and presses its button, then sends the same again, as a double click does. */
async function sendTwice({ page }, address, button, fields = {}) {
  if (address) await page.goto(address);
  const form = page.locator('form', { has: page.getByRole('button', { name: button }) }).first();
  for (const [name, value] of Object.entries(fields)) {
    const field = form.locator(`[name=${name}]`).first();
    await (value === true
      ? field.check()
      : ['control', 'class'].includes(name)
        ? field.selectOption(value)
        : field.fill(value));
  }
  const isExport = String(button).includes('Export');
  const [request, download] = await Promise.all([
    page.waitForRequest((each) => each.method() === 'POST'),
    page.waitForEvent(isExport ? 'download' : 'load'),
    form.getByRole('button', { name: button }).click(),
  ]);
  const textsOf = (selector) => page.locator(selector).allInnerTexts();
  const [said] = isExport
    ? [download.suggestedFilename()]
    : [...(await textsOf('#done, #refusal')), ...(await textsOf('h1'))];
  const headers = { 'content-type': 'application/x-www-form-urlencoded', origin: server.url };
  const again = await page.request.post(request.url(), { data: request.postData(), headers, maxRedirects: 0 });
  expect([303, 400]).toContain(again.status());
  return said;
}

/** Each act is recorded once. `approver` is another credential, where reviews need one. */
async function sendEachForm(tab, id, approver) {
  const call = `/session?id=${id}`;
  const reason = { reason: `${id} ${MARKUP}` };
  expect(await sendTwice(tab, call, 'Export this call')).toMatch(new RegExp(`^probative-call-${id}-redacted-`));
  expect(await sendTwice(tab, '/release?id=synthetic-v1', 'Export this release')).toMatch(
    /^probative-release-synthetic-v1-redacted-/,
  );
  expect(
    await sendTwice(tab, '/ledger', 'Export a period', { from: '2026-03-01', to: '2026-03-31', speech: true }),
  ).toMatch(/2026-03-01.*unredacted/);
  expect(
    await sendTwice(tab, '/findings', 'Triage the ticked', { fingerprint: true, class: 'WONT_FIX', ...reason }),
  ).toMatch(/^Triaged 1 finding/);
  expect(await sendTwice(tab, call, 'Dispute a violation', { control: 'DBC-01', turn: 'x', ...reason })).toMatch(
    /Not accepted: The turn must be/,
  );
  expect(await sendTwice(tab, null, 'Dispute a violation', { turn: '1' })).toMatch(/^The dispute of DBC-01/);
  if (approver) expect(await sendTwice(approver, '/reviews', 'Approve')).toMatch(/is approved/);
  if (approver) await sendTwice(tab, call, 'Add a missed violation', { control: 'EIT-01', ...reason });
  expect(await sendTwice(tab, call, 'Retract or supersede', reason)).toBe('The call is retracted.');
  expect(await sendTwice(tab, null, 'Undo the correction', reason)).toBe('The correction is undone.');
  expect(await sendTwice(tab, '/privacy', 'Place a hold', { session: id, ...reason })).toBe('The hold is placed.');
  expect(await sendTwice(tab, null, /^Release$/)).toBe('The hold is released.');
  expect(await tab.text()).toContain('No hold stands.');
  expect(await sendTwice(tab, null, 'Show what it would touch', { session: id })).toBe('Erase speech');
  expect(await sendTwice(tab, null, /^Erase 1 call/, reason)).toBe('The speech of 1 call is erased.');
  expect(await tab.page.locator('[aria-label=Reviews] > li').count()).toBe(approver ? 2 : 1);
  expect(await tab.page.content()).not.toContain('real person. &lt;');
  await tab.page.goto('/reviews');
  expect(await tab.text()).toContain('No review awaits approval.');
  expect(tab.complaints.filter((text) => !text.includes('status of 400'))).toEqual([]);
}

const ROUTES = consolePages.map(({ path }) => path).sort();

test('with no keys, every page opens, is accessible, and fits a desktop, a phone and paper', async () => {
  const [tab, phone] = [
    await tabOf(),
    await tabOf(null, { colorScheme: 'dark', viewport: { width: 390, height: 800 } }),
  ];
  const paper = await tabOf(null, { viewport: { width: 700, height: 1000 } });
  await paper.page.emulateMedia({ media: 'print' });
  const faults = [];
  const onNewPage = async (address) => {
    await Promise.all([phone.page.goto(address), paper.page.goto(address)]);
    faults.push(...(await Promise.all([tab.seriousAxeFindings(), phone.seriousAxeFindings()])).flat());
    for (const { page } of [tab, phone, paper])
      if (
        await page.evaluate(
          "[document.documentElement, ...document.querySelectorAll('.scroll')].some((e) => e.scrollWidth > e.clientWidth + 1)",
        )
      )
        faults.push(`${address} is wider than ${page.viewportSize().width}`);
  };
  const { routes } = await crawl(tab, { onNewPage });
  expect([routes, faults]).toEqual([ROUTES, []]);
  await sendEachForm(tab, 'open');
});

test('with keys, each form can be sent by a key that has its scope', async () => {
  admin = await createKey('ADMIN, READ, TEXT, TRIAGE, EXPORT, ERASE, INGEST');
  const tab = await tabOf(admin);
  const forms = [...consoleForms, uploadAction].map(({ path }) => path).filter((path) => path !== '/ruling');
  // The newest call is erased by now, and offers no form.
  const first = ['/session?id=keyed', '/'];
  expect(await crawl(tab, { first })).toEqual({ routes: ROUTES, posts: [...forms, '/sign-out'].sort() });
  await sendEachForm(tab, 'keyed', await tabOf(await createKey('READ, TRIAGE')));
});

test('a key that only reads is offered no action, and no link that it cannot follow', async () => {
  const routes = ROUTES.filter((path) => !['/erase', '/import', '/reads'].includes(path));
  expect(await crawl(await tabOf(await createKey('READ')))).toEqual({ routes, posts: ['/sign-out'] });
});

test('so is a key that is bound to an actor, which sees its own calls and findings', async () => {
  const key = await createKey('READ, TEXT, EXPORT', `actors: [${JSON.stringify(MARKUP)}]`);
  expect(await crawl(await tabOf(key))).toEqual({
    routes: ['/', '/calls', '/findings', '/findings/:fingerprint', '/search', '/session'],
    posts: ['/export', '/sign-out'],
  });
});
