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
  return { text: main.textContent, rows, next: main.querySelector('a[rel=next]')?.getAttribute('href') };
}

async function textOfEveryPage(path) {
  const { text, next } = await open(path);
  return next ? text + (await textOfEveryPage(next)) : text;
}

test.each(['/policy', '/calls'])('with no session, %s says how to import', async (path) => {
  expect((await open(path)).text).toMatch(/No session is stored yet.*probative import/);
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

  const rows = (await open('/policy')).rows('Violations by day');
  expect(rows.map(([day]) => day)).toEqual(days.map((day) => day.slice(0, 10)));
  expect(rows.at(-1).slice(2)).toEqual(['105', '0', '0', '2', '0', '0']);
  expect((await open('/policy?from=2025-01-02&to=2025-01-02')).text).toContain('nothing to count');
  expect((await open('/calls?from=2025-01')).rows('Rates')[0].slice(0, 3)).toEqual(['no actor', '105', '1 (1%)']);
  expect((await open('/calls?control=PDX-01')).text).toContain('No call matches');
  const first = (await open('/session?id=long')).text;
  expect(first).toMatch(/Result: DBC-01.*2 of DBC-01.*Timeline of 105 turns.*Turn 25,.*Replay matches/);
  expect(first).not.toContain('Turn 26,');
  expect(await textOfEveryPage('/session?id=long')).toMatch(/Turn 26,.*Turn 105.*Violates DBC-01/);
});

test('a replay under another version is a mismatch, in every turn', async () => {
  const text = await textOfEveryPage('/session?id=long&version=other-v2');
  expect(text).toMatch(/Policy version mismatch.*other-v2 was asked for.*Turn 105.*VERSION_MISMATCH/);
});

test('speech is said to be withheld from a reader who lacks the scope text', async () => {
  const { createApiKey } = await server.ask('mutation { createApiKey(name: "reader", scopes: [READ]) { secret } }');
  const { text } = await open('/session?id=long', { authorization: `Bearer ${createApiKey.secret}` });
  expect(text).toContain('Speech withheld');
  expect(text).not.toContain(HELLO);
});
