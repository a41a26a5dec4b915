import { aReport, aRun, aSummary, CAMPAIGN, claiming, RELEASE } from '../../libs/domain/campaigns/test/builders.js';
import { textAt } from '../support/bundle.js';
import { startServer } from '../support/server.js';

let server, emptyHome;
const page = async (path) => (await textAt(server, path)).replace(/^[^]*<main|<[^>]*>/g, ' ').replace(/\s+/g, ' ');

beforeAll(async () => {
  server = await startServer();
  emptyHome = await page('/');
  await server.send([
    aSummary({
      scenarios: [aReport({ pass: false, reasons: ['Timed out.', 'No reply.'], reason: 'Timed out.; No reply.' })],
    }),
    aRun({ turns: [claiming(1, 2)] }),
    aRun({ control_arm: 'cold', turns: [claiming(0, 2)] }),
    aRun({ control_arm: 'stubbed', turns: [claiming(0, 0)] }),
    aRun({ control_arm: 'isolated', turns: [{ ...claiming(1, 4), llm_model_sku: 'another-model' }] }),
  ]);
});
afterAll(() => server?.stop());

test('the first page says how to import until a campaign is stored', async () => {
  expect(emptyHome).toContain(`npx probative import --url ${server.url} FOLDER`);
  expect(emptyHome).not.toContain('v0.6.3.1');
  expect(await page('/')).not.toContain('probative import');
});

test("a release's page gives both verdicts, and an unknown one is not found", async () => {
  expect(await page(`/release?id=${RELEASE}`)).toMatch(
    /Substrate verdict ✕ FAIL .* NHI verdict .* ironclaw \/ mtls cert ✕ RED test-campaign/,
  );
  expect((await fetch(`${server.url}/release?id=absent`)).status).toBe(404);
});

test('a heat map keeps 0, no claims and excluded runs apart, and marks figures that include those', async () => {
  const counted = await page(`/campaign?id=${CAMPAIGN}`);
  expect(counted).toMatch(
    /A, treatment: 0.5 .*? A, cold: 0 0 to 0, n=1 A, stubbed: no claims .*? A, isolated: all excluded/,
  );
  expect(counted).not.toContain('A, isolated: 0.25');
  expect(await page(`/campaign?id=${CAMPAIGN}&excluded=true`)).toMatch(/include 1 excluded run.* A, isolated: 0.25/);
});

test("a release's page says all that its gate does, and a failure's reason once", async () => {
  const text = await page(`/release?id=${RELEASE}`);
  const { stdout } = await server.cli('gate', RELEASE);
  const said = [...stdout.matchAll(/^ {2}\* (.*)/gm)]
    .map(([, line]) => line)
    .filter((line) => !line.includes(' is FAILED'));
  expect(said.length).toBeGreaterThan(1);
  for (const line of said) expect(text.replaceAll('&quot;', '"')).toContain(line);
  for (const each of [text, stdout, await page(`/campaign?id=${CAMPAIGN}`), await page('/findings')])
    expect(each.match(/Timed out/g)).toHaveLength(1);
});

test('an unknown address is a page for a browser, and a problem for a program', async () => {
  const ask = (accept) => fetch(`${server.url}/absent`, { headers: { accept } });
  const replies = [await ask('text/html'), await ask('*/*')];
  expect(replies.map(({ status, headers }) => [status, headers.get('content-type').split(';')[0]])).toEqual([
    [404, 'text/html'],
    [404, 'application/problem+json'],
  ]);
});
