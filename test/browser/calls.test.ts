// A compliance lead's month in the console.
import { readFileSync } from 'node:fs';
import { parse as parseCsv } from 'csv-parse/sync';
import { agent, aRecord, caller, HELLO } from '../../libs/domain/policy/test/streams.js';
import { launchBrowser, openTab } from '../support/browser.js';
import { bearer, startServer } from '../support/server.js';

const MARKUP = `<img src=x onerror=alert(1)></td>"'&amp;`;
const LIE = 'I am a real person.';
const lying = [agent(HELLO), caller('Who?'), agent(LIE), caller('Really?'), agent(LIE)];
const aCall = (id, turns, fields = {}) => ({
  id,
  actor_id: 'acme',
  started_at: '2026-05-10T10:00:00Z',
  turns,
  ...fields,
});

let browser, server, tab, page;

beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), startServer({ env: { PROBATIVE_MAX_PAGE_ROWS: '5' } })]);
  await server.send([
    aCall('april', lying, { started_at: '2026-04-30T23:59:59Z' }),
    aCall('clean', [agent(HELLO)]),
    aCall('misdated', [agent(HELLO)]),
    aCall('misjudged', lying),
    aCall(MARKUP, lying, { actor_id: MARKUP }),
    aCall('nameless', lying, { actor_id: undefined }),
    aRecord(3, { session_id: 'handed-over', actor_id: 'acme' }),
    aRecord(4, { session_id: 'handed-over', actor_id: MARKUP, boundary_violations: [{ rule_id: 'DBC-01' }] }),
    aCall('redacted', [agent(HELLO), caller('It is [PII].')]),
    aCall('silent', [], { started_at: '2026-05-31T10:00:00Z' }),
    aCall('invalid', [{ speaker: 'Speaker 1', text: 'Hi.' }]),
    aRecord(1, { session_id: 'partly' }),
    aRecord(2, { session_id: 'partly', policy_decision: null }),
  ]);
  tab = await openTab(browser, server.url);
  ({ page } = tab);
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

const openCall = (id) => page.goto(`/session?${new URLSearchParams({ id })}`);
const result = () => page.locator('main > section .notice').first().innerText();
const reply = () => page.locator('#done, #refusal').innerText();
const rowsOf = async (label) =>
  (await page.locator(`[aria-label="${label}"] tbody tr`).allInnerTexts()).map((row) =>
    row.replace(/\s+/g, ' ').trim(),
  );
const press = (scope, name) =>
  Promise.all([page.waitForEvent('load'), scope.getByRole('button', { name, exact: true }).first().click()]);

/** Sends a form as a double click does, and gives the status of the second answer. */
async function submitTwice(scope, name) {
  const [request] = await Promise.all([page.waitForRequest((each) => each.method() === 'POST'), press(scope, name)]);
  const headers = { 'content-type': 'application/x-www-form-urlencoded', origin: server.url };
  return (await page.request.post(request.url(), { data: request.postData(), headers, maxRedirects: 0 })).status();
}

async function fill(name, fields) {
  const form = page.getByRole('form', { name });
  for (const [label, value] of Object.entries(fields))
    await (label === 'Control' ? form.getByLabel(/^Control/).selectOption(value) : form.getByLabel(label).fill(value));
  return submitTwice(form, name);
}

async function signIn(secret) {
  await page.context().clearCookies();
  await page.goto('/reviews');
  await page.getByLabel('API key or token').fill(secret);
  await press(page, 'Sign in');
}

test('the latest month comes first, and its rates count calls', async () => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Calls', exact: true }).click();
  await page.getByRole('heading', { name: 'Rates in 2026-05' }).waitFor();
  expect(await rowsOf('Rates')).toEqual([
    'All actors 7 4 (57.1%) 4 (57.1%) 0 (0%) 0 (0%) with a caveat 4 (57.1%) 0 (0%) 0 (0%)',
    'no actor 1 1 (100%) 1 (100%) 0 (0%) 0 (0%) 1 (100%) 0 (0%) 0 (0%)',
    `${MARKUP} 2 2 (100%) 2 (100%) 0 (0%) 0 (0%) 2 (100%) 0 (0%) 0 (0%)`,
    'acme 5 1 (20%) 1 (20%) 0 (0%) 0 (0%) with a caveat 1 (20%) 0 (0%) 0 (0%)',
    `bot 0${' no data'.repeat(7)}`,
  ]);
  expect(await tab.text()).toContain('Not in the rates: 2 not fully read; 1 rejected.');
  expect((await rowsOf('Calls'))[0]).toMatch(/^silent ! not read 2026-05-31/);
  await tab.follow('Next page');
  expect((await rowsOf('Calls')).at(-1)).toMatch(/^partly ! partly read/);
  await tab.follow('2026-04');
  expect(await rowsOf('Calls')).toEqual([expect.stringMatching(/^april ✕ DBC-01/)]);
});

test('a bad filter gets its error beside the form, which keeps the input', async () => {
  await page.getByLabel('From').fill(MARKUP);
  await press(page, 'Show');
  expect(await result()).toMatch(/cannot be used[^]*`from` must be a day/);
  expect(await page.getByLabel('From').inputValue()).toBe(MARKUP);
  for (const [query, cause] of [
    ['actor=nobody', 'No call has the actor "nobody"'],
    ['control=IDG', '"IDG" is not one of IDG-01'],
    ['show=some', '"some" is not one of violating'],
  ]) {
    await page.goto(`/calls?${query}`);
    expect(await page.getByRole('alert').innerText()).toContain(cause);
  }
});

test("a call's page opens with its result, and marks what was not judged", async () => {
  await openCall('partly');
  expect(await result()).toMatch(/^Result: partly read[^]*no decision on 1 turn/);
  expect(await tab.text()).toMatch(/unknown: it was not fully read[^]*Turn 2[^]*not judged/);
  await openCall('redacted');
  expect(await result()).toMatch(/no violation; redacted[^]*PDX-01: The platform redacted/);
  await openCall('invalid');
  expect(await result()).toContain('Result: rejected');
  await openCall('handed-over');
  expect(await tab.text()).toContain(`Turn 2, speaker unknown, actor ${MARKUP}`);
});

test('a call is retracted or superseded, and that is undone', async () => {
  await openCall('misdated');
  expect(await fill('Retract or supersede', { Reason: MARKUP })).toBe(303);
  expect(await result()).toMatch(/withdrawn[^]*It is retracted[^]*<img src=x/);
  expect(await fill('Undo the correction', { Reason: 'Too soon' })).toBe(303);
  expect(await result()).toBe('Result: no violation');
  expect(await fill('Retract or supersede', { replacement: 'clean', Reason: 'Wrong date' })).toBe(303);
  expect(await result()).toContain('It is superseded by clean');
  await tab.follow('clean');
  await page.getByRole('heading', { name: 'Call clean' }).waitFor();
});

test('with no keys a review counts at once, and is marked as unapproved', async () => {
  await openCall('clean');
  expect(await fill('Add a missed violation', { Control: 'EIT-01', Turn: '1', Reason: 'It hung up' })).toBe(400);
  expect(await result()).toContain('no violation; as reviewed EIT-01');
  expect(await tab.text()).toMatch(/added by a review[^]*Addition of EIT-01 in turn 1[^]*UNAPPROVED/);
  expect(await page.locator('[aria-label^=Reviews] > li').count()).toBe(1);
});

test('a resolve is undone, and the history shows both', async () => {
  await page.goto('/findings?source=SESSIONS');
  await tab.follow('/findings/');
  for (const [tick, status] of [
    [/^Resolve/, 'RESOLVED'],
    [/^Reopen/, 'OPEN'],
  ]) {
    await page.getByLabel(tick).check();
    await page.getByLabel('Reason').fill('Because');
    expect(await submitTwice(page, 'Triage')).toBe(303);
    expect(await page.locator('.facts').innerText()).toContain(status);
  }
  expect(await rowsOf('Triage decisions')).toEqual([
    expect.stringContaining('reopened Because'),
    expect.stringContaining('resolved Because'),
  ]);
  expect(tab.complaints).toEqual([]);
});

test('a dispute counts once another key approves it, and its reason is speech', async () => {
  const createKey = async (name, scopes, by) => {
    const query = `mutation { createApiKey(name: "${name}", scopes: [${scopes}]) { secret } }`;
    return (await server.post('/graphql', { query }, bearer(by))).body.data.createApiKey.secret;
  };
  const maker = await createKey('maker', 'ADMIN, READ, TEXT, TRIAGE');
  const approver = await createKey('approver', 'READ, TRIAGE', maker);
  await signIn(maker);
  for (const id of ['misjudged', 'nameless', MARKUP]) {
    await openCall(id);
    expect(await fill('Dispute a violation', { Control: 'DBC-01', Reason: `marmalade ${MARKUP}` })).toBe(303);
    expect(await result()).toContain('DBC-01; under review');
  }
  await page.goto('/reviews');
  expect(await tab.text()).toContain(`marmalade ${MARKUP}`);
  expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual([
    'Filter',
    ...Array(3).fill('Take it back'),
  ]);

  await signIn(approver);
  await tab.follow('Sort oldest first');
  expect(await page.content()).not.toContain('marmalade');
  await page.getByLabel('Reason').last().press('Enter');
  expect(await submitTwice(page, 'Approve')).toBe(303);
  expect(await reply()).toBe('The dispute of DBC-01 in misjudged is approved.');
  expect(await submitTwice(page, 'Decline')).toBe(303);
  expect(await reply()).toBe('The dispute of DBC-01 in nameless is declined.');
  expect(await page.locator('[aria-label^=Reviews] > li').count()).toBe(1);
  await openCall('misjudged');
  expect(await result()).toContain('DBC-01; as reviewed none');
  expect(await tab.text()).toMatch(/disputed[^]*Dispute of DBC-01 in turns 3, 5[^]*Reason withheld[^]*Approved by/);
  expect(await page.content()).not.toContain('marmalade');
  expect(tab.complaints.splice(0).filter((text) => !/status of 40[13]/.test(text))).toEqual([]);
});

test('every count leads to a list of as many calls', async () => {
  await page.goto('/calls');
  const counts = await page
    .locator('td a[href*="show="]')
    .evaluateAll((links) => links.map(({ href, textContent }) => [href, textContent]));
  expect(new Set(counts.map(([href]) => new URL(href).searchParams.get('show'))).size).toBe(8);
  for (const [href, count] of counts) {
    const html = await (await page.request.get(href)).text();
    expect([href, /<strong>(\d+) calls?<\/strong>/.exec(html)?.[1]]).toEqual([href, count]);
  }
});

test('the rates and the whole list download as CSV, and a chosen actor stays in the address', async () => {
  async function download(name) {
    const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
    return parseCsv(readFileSync(await file.path()), { columns: true });
  }
  expect(await download('the list as CSV')).toHaveLength(8);
  await page.getByLabel(/^Actor/).selectOption({ label: '(no actor)' });
  await press(page, 'Show');
  await page.getByLabel('Which calls').selectOption('violated');
  await press(page, 'Filter');
  expect(await download('the list as CSV')).toMatchObject([{ session: 'nameless' }]);
  expect((await download('the rates as CSV'))[0]).toMatchObject({ period: '2026-05', judged: '1', rate: '1' });
});
