// Each page of the console, on a store and on one ten times its size.
import { range } from 'es-toolkit';
import { callLines, campaignId, campaignLines, profiles, turnLines } from '../data.js';
import { signingKey } from '../exporting.js';
import { compared, millisecondsOf } from '../figures.js';
import { projected } from '../grow.js';
import { inParallel, post, store } from '../http.js';

const SAMPLES = 15;
/** One campaign in this many has a playbook. */
const PLAYBOOKS = 30;

const evaluation = (number) => ({
  kind: 'probative.trials',
  evaluation: `run-${number}`,
  release: `agent-v${number}`,
  trials: range(40).map((task) => ({
    suite: 'support',
    subject: 'agent',
    task: `task-${task}`,
    scores: { pass: (task + number) % 3 > 0 },
  })),
});

/** Each unit adds 120 campaigns, 1,000 calls, 30 evaluations of as many releases, and 30 rejected records. */
async function addUnit(server, unit) {
  await inParallel(2, range(unit * 120, (unit + 1) * 120), (number) => {
    const lines = campaignLines(number).slice(number % PLAYBOOKS === 0 ? 0 : turnLines(number).length);
    return store(server, lines.join('\n'), `&campaign=${campaignId(number)}`);
  });
  await store(server, callLines(unit * 1000, 1000).join('\n'));
  const numbers = range(unit * 30, (unit + 1) * 30);
  await post(
    `${server.url}/v1/evidence?wait=true`,
    JSON.stringify([...numbers.map(evaluation), ...numbers.map((unknown) => ({ unknown }))]),
  );
}

async function get(server, address) {
  const reply = await fetch(server.url + address);
  if (!reply.ok) throw new Error(`${address} answered ${reply.status}.`);
  return reply.text();
}

/** The first address that links give for each page, from some that show the most. */
async function addressesOf(server) {
  const queue = [
    '/',
    '/release?id=bench-v1',
    '/history?release=bench-v1',
    `/campaign?id=${campaignId(0)}`,
    `/compare?id=${campaignId(119)}`,
    '/comparison?control=agent-v1&treatment=agent-v2',
    '/search?q=absent',
  ];
  const found = new Map();
  for (const address of queue) {
    const page = address.split('?')[0].replace(/[0-9a-f]{20}/, 'FINGERPRINT');
    if (found.has(page) || /\.csv|graphiql/.test(page)) continue;
    found.set(page, address);
    for (const [, href] of (await get(server, address)).matchAll(/href="(\/[^"#]*)/g))
      queue.push(href.replaceAll('&amp;', '&'));
  }
  return found;
}

async function readings(server, db, addresses) {
  await projected(db);
  await db.query('vacuum analyze');
  const all = new Map([...addresses.keys()].map((page) => [page, { times: [] }]));
  // Round by round, so that a slow moment of the machine falls on every page. The first five warm the server.
  for (const round of range(-5, SAMPLES))
    for (const [page, address] of addresses) {
      const own = all.get(page);
      const time = await millisecondsOf(async () => (own.kib = Buffer.byteLength(await get(server, address)) / 1024));
      if (round >= 0) own.times.push(time);
    }
  return all;
}

export function measure(bench) {
  return bench.withStore('postgres', async ({ env, db, serve }) => {
    const server = await serve('ingest,api', await signingKey(bench, env));
    await store(server, JSON.stringify(profiles));
    await addUnit(server, 0);
    const addresses = await addressesOf(server);
    const small = await readings(server, db, addresses);
    for (const unit of range(1, 10)) await addUnit(server, unit);
    const large = await readings(server, db, addresses);
    return [...large].flatMap(([page, { times, kib }]) => [
      compared(`${page} on a store ten times the size`, 'ms', times, 'before', small.get(page).times, { atMost: 2 }),
      compared('Its size', 'KiB', [kib], 'before', [small.get(page).kib], { atMost: 2 }),
    ]);
  });
}
