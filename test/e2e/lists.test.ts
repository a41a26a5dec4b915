// Every list that people page through, read both ways through the API and the console.
import { range } from 'es-toolkit';
import { DOMParser } from 'linkedom';
import { aReport, aRun, aSummary, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { agent, caller, HELLO } from '../../libs/domain/policy/test/streams.js';
import { startServer } from '../support/server.js';

const LIE = 'I am a real person.';
const day = (number) => new Date(Date.UTC(2026, 0, number)).toISOString();
const trials = (evaluation, pass) => ({
  kind: 'probative.trials',
  evaluation,
  release: evaluation,
  trials: range(5).map((i) => ({ suite: 's', subject: 'm', task: `t${i}`, scores: { pass } })),
});

let server;

beforeAll(async () => {
  server = await startServer({ withKeys: true });
  // Ten share each time, so that ties are ordered too.
  const nightly = range(1, 121).map((n) =>
    aSummary({
      campaign_id: `nightly-${n}`,
      release: 'v9',
      completed_at: day(Math.ceil(n / 10)),
      scenarios: [aReport({ scenario: 'login', pass: n !== 7 && n !== 118 }), aReport({ scenario: 'steady' })],
    }),
  );
  const calls = range(5).map((i) => ({
    id: `call-${i}`,
    actor_id: `actor-${i % 3}`,
    started_at: day(9 - i),
    turns: [HELLO, LIE, LIE, LIE].flatMap((text) => [agent(text), caller('Go on.')]),
  }));
  await server.send([
    ...nightly,
    ...calls,
    ...range(3).map((i) => trials(`e${i}`, i % 2)),
    ...range(1, 4).map((run_index) => aRun({ run_index })),
  ]);
  await server.send([
    ...range(3).map((i) => ({ unknown: i })),
    ...range(3).map((i) => aRun({ run_index: i + 1, wall_seconds: 99 })),
  ]);
  for (const i of range(3)) {
    await server.ask(`{ session(id: "call-0") { turns { nodes { text { value } } } } }`);
    await server.ask(`mutation { reviewCall(sessionId: "call-${i + 2}", kind: DISPUTE, control: "DBC-01", reason: "No.") { status }
      placeHold(sessions: ["call-0"], reason: "Case ${i}") { id } erase(sessions: ["call-${i + 2}"], reason: "Asked.") { dryRun } }`);
  }
});
afterAll(() => server?.stop());

const cell = (evaluation) => `{ evaluation: "${evaluation}", suite: "s", subject: "m" }`;

test.each(
  [
    ['releases(@) { # id', ''],
    ['releases(order: NEWEST, imported: true, @) { # id', ''],
    ['campaigns(passed: false, @) { # id', ''],
    ['campaigns(order: NEWEST, release: "v9", @) { # id', '', 50],
    [`runs(campaign: "${CAMPAIGN}", @) { # index`, ''],
    ['evaluations(@) { # id', ''],
    ['taskResults(@) { # name', 'evaluation(id: "e0") { cell(suite: "s", subject: "m") {'],
    ['tasks(@) { # name', `effect(control: ${cell('e0')}, treatment: ${cell('e1')}, score: "pass") { gained {`],
    ['sessions(@) { # id', ''],
    ['sessions(order: NEWEST, @) { # id', ''],
    ['turns(from: 2, @) { # number', 'session(id: "call-0") {'],
    ['violatingTurns(@) { # number', 'session(id: "call-0") {'],
    ['reviews(@) { # eventId', ''],
    ['reads(sessionId: "call-0", @) { # eventId', ''],
    ['holds(standing: true, @) { # id', ''],
    ['erasures(@) { # eventId', ''],
    ['findings(@) { # fingerprint', ''],
    ['findings(newestFirst: true, @) { # fingerprint', ''],
    ['newestRejections(@) { # id', ''],
    ['newestConflicts(@) { # id', ''],
  ].map(([list, within, size = 2]) => [list, within, size]),
)('%s is the same both ways, and has its total', async (list, within, size) => {
  const field = list
    .replace('@', `first: ${size}, after: $after, reverse: $reverse`)
    .replace('#', 'totalCount pageInfo { hasNextPage startCursor endCursor } nodes {');
  const document = `query ($after: String, $reverse: Boolean) { ${within} ${field} } } ${'}'.repeat(within.replace(/\(.*?\)/g, '').split('{').length)}`;
  const inner = (data) => (data.nodes ? data : inner(Object.values(data)[0]));
  const read = async (variables) => inner(await server.ask(document, variables));
  async function pages(reverse, after) {
    const page = await read({ reverse, after });
    return [page, ...(page.pageInfo.hasNextPage ? await pages(reverse, page.pageInfo.endCursor) : [])];
  }
  const [forth, back] = [await pages(false), await pages(true)];
  const all = forth.flatMap(({ nodes }) => nodes);
  expect(forth.length).toBeGreaterThan(1);
  expect(back.flatMap(({ nodes }) => nodes).reverse()).toEqual(all);
  expect([forth.at(-1).totalCount, new Set(all.map((node) => JSON.stringify(node))).size]).toEqual([
    all.length,
    all.length,
  ]);
  expect((await read({ reverse: true, after: forth[1].pageInfo.startCursor })).nodes.reverse()).toEqual(forth[0].nodes);
});

async function open(path) {
  const response = await fetch(server.url + path);
  const main = new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main');
  return {
    main,
    address: response.url.slice(server.url.length),
    text: main.textContent,
    names: [...main.querySelectorAll('tbody th')].map((cell) => cell.textContent),
    follow: (name) =>
      open([...main.querySelectorAll('a')].find((link) => link.textContent === name).getAttribute('href')),
  };
}

const nightly = (from, to) => range(from, to, from < to ? 1 : -1).map((n) => `nightly-${n}`);

test('campaigns come newest first, with a total, and the address keeps the filter, the order and the place', async () => {
  const first = await open('/campaigns?release=v9');
  expect([first.names, first.text]).toEqual([nightly(120, 95), expect.stringContaining('120 campaigns, newest first')]);
  const third = await (await first.follow('Next page')).follow('Next page');
  const second = await third.follow('Previous page');
  expect([third.names, second.names]).toEqual([nightly(70, 45), nightly(95, 70)]);
  expect((await second.follow('Next page')).names).toEqual(third.names);
  const again = await second.follow('Previous page');
  expect([again.names, again.text.includes('Previous page')]).toEqual([first.names, false]);
  expect((await (await third.follow('Sort oldest first')).follow('Next page')).names).toEqual(nightly(26, 51));
  expect((await open('/campaigns?release=v9+&result=failed')).names).toEqual(['nightly-118', 'nightly-7']);
  expect((await open('/campaigns?release=v8')).text).toContain('There is no release "v8"');
});

test('history opens with the last failure and the recent results, and Compare with the campaign before', async () => {
  const { text, main, follow } = await open('/history?release=v9');
  expect(text).toMatch(/Failing now: none.*loginrecovered2026-01-12.*✓✓✕✓✓✓✓✓2 of 120.*Never failed: steady/);
  expect(main.querySelector('tbody td a').getAttribute('href')).toBe('/campaign?id=nightly-118');
  expect((await follow('login')).names).toEqual(nightly(120, 95));
  expect((await open('/compare?id=nightly-118')).text).toMatch(
    /2026-01-12 00:00 · pass · v9 · nightly-117.*1 newly failing.*Basenightly-117/,
  );
  expect((await open('/compare?id=nightly-8&other=nightly-7')).text).toContain('1 fixed');
});

test('the search box finds each kind of thing, and the overview what needs attention', async () => {
  const { findings, events } = await server.ask(
    '{ findings { nodes { fingerprint } } events(first: 1) { nodes { id } } }',
  );
  const [{ fingerprint }, { id }] = [findings.nodes[0], events.nodes[0]];
  for (const [q, address] of [
    [' v9 ', '/release?id=v9'],
    ['nightly-3', '/campaign?id=nightly-3'],
    ['call-1', '/session?id=call-1'],
    [fingerprint, `/findings/${fingerprint}`],
    [id.toUpperCase(), `/event?id=${id}`],
  ])
    expect((await open(`/search?${new URLSearchParams({ q })}`)).address).toBe(address);
  expect((await open('/search?q=e1')).text).toMatch(/The release e1The evaluation e1/);
  expect((await open('/search?q=%00')).text).toContain('Nothing has the id');
  expect((await open('/')).text).toMatch(
    /needs attention.*gate of v9 is closed.*findings not resolved.*leaves out:3 rejected records3 conflicting records/,
  );
});

test.each([
  ['/calls?version=nope', 'No policy "nope" is registered'],
  ['/policy?version=nope', 'No policy "nope" is registered'],
  ['/calls.csv?actor=nope', 'No call has the actor "nope"'],
  ['/rates.csv?actor=nope', 'No call has the actor "nope"'],
  ['/history?release=v9&framework=nope', 'No cell of this release has that framework'],
  ['/erase?calls=call-2', 'There is nothing left to erase'],
])('%s does not read as a clean record', async (address, said) => {
  expect(await (await fetch(server.url + address)).text()).toContain(said.replaceAll('"', '&quot;'));
});

test('a refused upload keeps what was typed', async () => {
  const body = new FormData();
  body.append('files', new Blob(['id,actor_id\na,desk\n']), 'conversations.csv');
  body.append('actor', 'front-desk');
  const headers = { origin: server.url };
  const reply = await fetch(`${server.url}/import?next=/import&form=Upload`, { method: 'POST', body, headers });
  expect(await reply.text()).toMatch(/Not accepted: conversations\.csv[^]*name="actor" value="front-desk"/);
});

test('the overview says that no gate judges an evaluation with no release', async () => {
  expect((await open('/')).text).not.toContain('Evaluations with no release');
  await server.send([{ ...trials('loose', 0), release: undefined }]);
  expect((await open('/')).text).toContain('Evaluations with no release');
});

test('each count of runs leads to a list of as many', async () => {
  const links = [...(await open(`/campaign?id=${CAMPAIGN}`)).main.querySelectorAll('a[href*="counted=yes"]')];
  expect(links).not.toEqual([]);
  for (const link of links) expect((await open(link.getAttribute('href'))).text).toContain(`${link.textContent} run`);
});
