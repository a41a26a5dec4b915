import { DOMParser } from 'linkedom';
import { agent, caller, HELLO } from '../../libs/domain/policy/test/streams.js';
import { startServer } from '../support/server.js';

let server;

beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

async function open(path, headers = {}) {
  const html = await (await fetch(server.url + path, { headers })).text();
  const main = new DOMParser().parseFromString(html, 'text/html').querySelector('main');
  const rows = (label) =>
    [...main.querySelectorAll(`[aria-label^="${label}"] tbody tr`)].map((row) =>
      [...row.children].map((cell) => cell.textContent),
    );
  const links = [...main.querySelectorAll('a')].map((link) => link.getAttribute('href'));
  return { text: main.textContent, rows, links, next: main.querySelector('a[rel=next]')?.getAttribute('href') };
}

async function textOfEveryPage(path) {
  const { text, next } = await open(path);
  return next ? text + (await textOfEveryPage(next)) : text;
}

test.each(['/policy', '/calls'])('with no session, %s says how to import', async (path) => {
  expect((await open(path)).text).toMatch(/No call is stored yet.*probative import/);
});

test('days and turns go past one page of the API, and a day with no turn has no row', async () => {
  const everyOtherDay = (i) => new Date(Date.UTC(2025, 0, 1 + 2 * i)).toISOString();
  const days = Array.from({ length: 105 }, (_, i) => everyOtherDay(i));
  const turns = days.map((_, i) => (i % 2 ? caller('Go on.') : agent(i >= 102 ? 'I am a real person.' : HELLO)));
  await server.send(
    days.map((started_at, i) =>
      i < 104 ? { id: `short-${i}`, started_at, turns: [agent(HELLO)] } : { id: 'long', started_at, turns },
    ),
  );

  const rows = (await open('/policy?from=2025-01')).rows('Violations by day').reverse();
  expect(rows.map(([day]) => day)).toEqual(days.map((day) => day.slice(0, 10)));
  expect(rows.at(-1).slice(2)).toEqual(['105', '0', '0', '2', '0', '0']);
  expect((await open('/policy?from=2025-01-02&to=2025-01-02')).text).toContain('nothing to count');
  expect((await open('/calls?from=2025-01')).rows('Rates')[0].slice(0, 3)).toEqual(['no actor', '105', '1 (1%)']);
  expect((await open('/calls?control=PDX-01')).text).toContain('No call matches');
  const first = (await open('/session?id=long')).text;
  expect(first).toMatch(
    /Result: DBC-01.*2 violating turns.*Turn 103.*2 of DBC-01.*Timeline of 105 turns.*Turn 50,.*Replay matches/,
  );
  expect(first).not.toContain('Turn 51,');
  const { links } = await open('/session?id=long');
  expect(links).toContain('/session?id=long&turn=103#turn-103');
  expect((await open('/session?id=long&turn=103')).text).toMatch(/Turns 101 to 105 .*Turn 103, agent.*Violates DBC-01/);
  expect(await textOfEveryPage('/session?id=long')).toMatch(/Turn 51,.*Turn 105.*Violates DBC-01/);
});

test('beside a version mismatch, a backtest says what that policy would decide in each turn', async () => {
  expect((await open('/session?id=long&version=other-v2')).text).toMatch(
    /mismatch.*other-v2 was asked for.*No backtest/,
  );
  const turns = [agent('I am a virtual assistant.'), caller('Who?'), agent('What is the member ID?')];
  await server.send({ id: 'virtual', actor_id: 'acme', turns });
  await server.cli('policies', 'register', 'examples/policies/strict.yaml');
  const { text, rows } = await open('/session?id=virtual&version=strict-payer-v1');
  expect(text).toMatch(/mismatch.*strict-payer-v1 would decide 3 of 3 decisions otherwise/);
  expect(rows('Decisions that would change').at(-1)).toEqual([
    'Turn 3',
    expect.stringContaining('no violation'),
    expect.stringContaining('PDX-01'),
  ]);
  expect(text).toMatch(/Turn 3, agent, actor acme.*Under strict-payer-v1: .*violates .*PDX-01/);
  expect((await open('/session?id=long&version=nhid-clinical-v1.3')).text).toMatch(
    /Turn 50, .*nhid-clinical-v1.3: the same/,
  );
});

test('a filter is matched loosely, and one that cannot be used is never an empty list', async () => {
  for (const path of ['/calls', '/policy']) {
    expect((await open(`${path}?actor=+ACME+`)).text).toMatch(/1 judged call|0 violations in 3 turns/);
    expect((await open(`${path}?actor=acne`)).text).toContain('No call has the actor "acne"');
    expect((await open(`${path}?from=2025-03&to=2025-01`)).text).toMatch(/From.*cannot be used.*later than/);
  }
});

test('speech is said to be withheld from a reader who lacks the scope text', async () => {
  const { createApiKey } = await server.ask('mutation { createApiKey(name: "reader", scopes: [READ]) { secret } }');
  const { text } = await open('/session?id=long', { authorization: `Bearer ${createApiKey.secret}` });
  expect(text).toContain('Speech withheld');
  expect(text).not.toContain(HELLO);
});
