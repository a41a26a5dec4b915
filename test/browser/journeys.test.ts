import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execFileSync } from 'node:child_process';
import { aClaim, aReport, aRun, aSummary, aWrite } from '../../libs/domain/campaigns/test/builders.js';
import { agent, aRecord } from '../../libs/domain/policy/test/streams.js';
import { launchBrowser, openTab } from '../support/browser.js';
import { startServer } from '../support/server.js';

const MARKUP = `<img src=x onerror=alert(1)></td>"'&amp;`;

let browser, server, tab;

beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), startServer({ args: ['--demo'], withKeys: true })]);
  const campaign_id = `${MARKUP}/..`;
  const place = { campaign_id, release: MARKUP, scenario_id: MARKUP };
  const receipts = [
    await server.send(
      [
        aReport({ scenario: MARKUP, pass: false, reasons: [`reason ${MARKUP}`] }),
        aSummary({ campaign_id, ai_memory_git_ref: MARKUP, overall_pass: false }),
        aRun({ ...place, turns: [{ ai_memory_ops: [aWrite()] }, { claims_made: [aClaim(MARKUP)] }] }),
      ],
      `campaign=${encodeURIComponent(campaign_id)}`,
    ),
    await server.send([
      { id: MARKUP, actor_id: MARKUP, turns: [agent(`spoken ${MARKUP}`)] },
      aRecord(1, { session_id: 'a-mismatch' }, { policy_version: 'retired-v0' }),
    ]),
  ];
  expect(receipts.flatMap(({ problems }) => problems)).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

beforeEach(async () => {
  tab = await openTab(browser, server.url);
});
afterEach(async () => {
  await tab.close();
  expect(tab.complaints).toEqual([]);
});

test('from a release to a single claim, and on to its event and proof', async () => {
  await tab.page.goto('/releases');
  await tab.follow('synthetic-v1');
  expect(await tab.text()).toMatch(/Substrate verdict[^]*NHI verdict/);
  await tab.follow('synthetic-rc2');
  await tab.follow('/cell?campaign=synthetic-rc2&scenario=handoff');
  await tab.follow('/run');
  await tab.page.locator('main a[href^="/turn"]').last().click();

  const id = new URL(tab.page.url()).searchParams.get('id');
  const { turns } = await server.ask(
    '{ turns(campaign: "synthetic-rc2", scenario: "handoff") { nodes { id eventId claims { id } } } }',
  );
  const { claims, eventId } = turns.nodes.find((turn) => turn.id === id);
  expect(await tab.text()).toContain(claims[0].id);

  await tab.follow(`/event?id=${eventId}`);
  const { event } = await server.ask('query ($id: ID!) { event(id: $id) { inclusionProof { hashes } } }', {
    id: eventId,
  });
  expect(await tab.text()).toContain(event.inclusionProof.hashes.join('\n'));
});

test('from a release to its history, and two campaigns compared', async () => {
  await tab.page.goto('/release?id=synthetic-v1');
  await tab.follow('/history');
  expect(await tab.text()).toMatch(/replication/);
  await tab.page.goto('/compare?id=synthetic-rc2&base=synthetic-rc1');
  expect(await tab.text()).toMatch(/fixed[^]*replication|replication[^]*fixed/i);
});

test('from a check to a comparison, the task that regressed, why it failed, and its event', async () => {
  await tab.page.goto('/');
  await tab.follow('synthetic-agent-v2');
  expect(await tab.text()).toMatch(/PASS resolved is at least[^]*PASS resolved is not[^]*UNDECIDED resisted/);
  await tab.follow('/comparison?control');
  await tab.page.getByRole('img', { name: /change in resolved/ }).waitFor();
  expect(await tab.text()).toContain('HIGHER');
  await tab.follow('fell on 1 task');
  expect(await tab.text()).toMatch(/refund-3[^]*Control: 1[^]*Treatment: 0[^]*refunded the order twice/);
  await tab.follow('/event');
  expect(await tab.text()).toContain('evaluation synthetic-agent-run-1');
});

test('from an evaluation to an errored trial, a score over releases, and a comparison by its form', async () => {
  const { page } = tab;
  await page.goto('/evaluations');
  await tab.follow('synthetic-agent-run-2');
  expect(await tab.text()).toMatch(/bounds 0.7 to 0.711[^]*pass\^3/);
  await tab.follow('support by synthetic-agent');
  await page.getByLabel('Outcome').selectOption('NOT_PASSED');
  await page.getByRole('button', { name: 'Filter' }).click();
  await page.waitForURL(/NOT_PASSED/);
  await page.locator('summary', { hasText: 'the sandbox did not start' }).click();
  expect(await tab.text()).toContain('at startSandbox');
  await tab.follow('Over releases');
  await page.getByRole('img', { name: /resolved in each release/ }).waitFor();

  await page.goto('/comparison?treatment=synthetic-agent-v2');
  for (const [control, answer] of [
    ['synthetic-agent-v0', 'is no evaluation, and no release'],
    ['synthetic-agent-v1', 'tasks would settle it'],
  ]) {
    await page.getByLabel(/^Control:/).fill(control);
    await page.keyboard.press('Enter');
    await page.getByText(answer).waitFor();
  }
});

test('from a finding to its evidence, with triage by keyboard', async () => {
  const { page } = tab;
  await page.goto('/findings');
  await page.getByLabel(/^Release/).selectOption('synthetic-v1');
  await page.getByRole('button', { name: 'Filter' }).click();
  await tab.follow(/replication fails on the cert cell/);

  await page.getByLabel('New class').focus();
  for (const keys of ['harn', `why ${MARKUP}`]) {
    await page.keyboard.type(keys);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
  await page.getByRole('cell', { name: 'harness defect' }).waitFor();
  expect(await tab.text()).toContain(`why ${MARKUP}`);

  await tab.follow('/event');
  expect(await tab.text()).toMatch(/campaign synthetic-rc1[^]*"pass": ?false/);
});

test('from a session to a version mismatch', async () => {
  await tab.page.goto('/policy?from=2026-05-03&to=2026-05-03&actor=bot');
  await tab.follow('/calls');
  await tab.follow('a-mismatch');
  expect(await tab.page.locator('.notice').nth(1).innerText()).toMatch(/retired-v0, which is not registered/);
});

test('markup in a reason, an id or spoken text is text', async () => {
  const { page } = tab;
  const expectText = async (text) => {
    expect(await tab.text()).toContain(text);
    expect(await page.locator('img, script').count()).toBe(0);
  };
  const response = await page.goto('/releases');
  expect(response.headers()['content-security-policy']).toMatch(/^default-src 'none'; style-src 'sha256-[^']+';/);
  for (const [link, text] of [
    [MARKUP, MARKUP],
    [`${MARKUP}/..`, `reason ${MARKUP}`],
    ['/cell', MARKUP],
    ['/run', MARKUP],
    ['/turn', MARKUP],
  ]) {
    await tab.follow(link);
    await expectText(text);
  }
  await page.goto(`/session?id=${encodeURIComponent(MARKUP)}`);
  await expectText(`spoken ${MARKUP}`);
  await page.goto('/findings');
  await expectText(MARKUP);
});

test('a downloaded export verifies, and its report is one inert file', async () => {
  const { page } = tab;
  await page.goto('/ledger');
  await page.getByRole('form', { name: 'Export the whole ledger' }).getByLabel('Include speech').check();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export the whole ledger' }).click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/^probative-whole-ledger-unredacted-20\d\d-\d\d-\d\d\.zip$/);
  const [zip, key, report] = ['all.zip', 'operator.key', 'report.html'].map((name) => join(server.store.folder, name));
  await download.saveAs(zip);
  writeFileSync(key, await (await fetch(`${server.url}/v1/signing-keys`)).text());
  expect(await server.cli('verify', zip, '--key', key)).toMatchObject({ code: 0 });

  writeFileSync(report, execFileSync('unzip', ['-p', zip, 'report.html'], { maxBuffer: 1e8 }));
  const reader = await openTab(browser, pathToFileURL(report).href);
  await reader.page.goto(pathToFileURL(report).href);
  expect(await reader.text()).toMatch(/synthetic-v1[^]*Substrate verdict/);
  expect(await reader.text()).toMatch(/UNDECIDED resisted[^]*Evaluation synthetic-agent-run-2/);
  expect(await reader.text()).toMatch(/Rates of the calls in this export[^]*Calls judged/);
  expect(await reader.text()).toContain(`reason ${MARKUP}`);
  expect(await reader.page.locator('img, script, a:not([href^="#"])').count()).toBe(0);
  expect([...(await reader.seriousAxeFindings()), ...reader.complaints]).toEqual([]);
  await reader.close();
});
