import { aTurn } from '../../libs/domain/campaigns/test/builders.js';
import { readEvents } from '../support/feed.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';

let store;
let starts = [];
let servers;

beforeAll(async () => {
  store = await createStore('postgres');
  // They disagree on the number of shards, and only one can have its way.
  starts = await Promise.allSettled(
    ['3', '5', '8'].map((shards) => startServer({ store, env: { PROBATIVE_SHARDS: shards } })),
  );
  servers = starts.flatMap(({ value }) => value ?? []);
});
afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await store.remove();
});

test('servers that start together on an empty database open one ledger', async () => {
  expect(starts.filter(({ status }) => status === 'rejected')).toEqual([]);
  const { events } = await readEvents(servers[0], { fields: 'type payload' });
  expect(events.map(({ type }) => type).sort()).toEqual([
    'probative.ledger.opened',
    'probative.policy',
    'probative.policy',
    'probative.profile',
  ]);
  const opening = JSON.parse(events.find(({ type }) => type === 'probative.ledger.opened').payload);
  for (const server of servers) {
    const { ledger } = await server.ask('{ ledger { origin shards { size } } }');
    expect({ origin: ledger.origin, shards: ledger.shards.length }).toEqual({
      origin: opening.origin,
      shards: opening.shards,
    });
  }
});

test('two servers that race to write store each turn once, and a feed reader misses none', async () => {
  const [CAMPAIGNS, RUNS] = [6, 25];
  const [reader, ...writers] = servers;
  let { cursor } = await readEvents(reader);

  async function write(server, campaign) {
    let accepted = 0;
    for (let run_index = 1; run_index <= RUNS; run_index++) {
      // Each request spans two streams, so that transactions want shards in differing orders.
      const turns = [campaign, (campaign + 1) % CAMPAIGNS].map((n) => aTurn({ campaign_id: `c${n}`, run_index }));
      const receipt = await server.send(turns);
      expect(receipt.accepted + receipt.duplicates).toBe(2);
      accepted += receipt.accepted;
    }
    return accepted;
  }
  let writing = true;
  const written = Promise.all(
    writers.flatMap((server) => Array.from({ length: CAMPAIGNS }, (_, campaign) => write(server, campaign))),
  ).finally(() => (writing = false));

  const seen = [];
  for (let last = false; !last;) {
    last = !writing;
    const page = await readEvents(reader, { after: cursor, fields: 'stream streamPosition' });
    seen.push(...page.events);
    cursor = page.cursor;
  }

  expect((await written).reduce((a, b) => a + b)).toBe(CAMPAIGNS * RUNS);
  for (let n = 0; n < CAMPAIGNS; n++) {
    const positions = seen.filter(({ stream }) => stream === `campaign/c${n}`).map((event) => event.streamPosition);
    expect(positions).toEqual([...Array(RUNS).keys()]);
  }
  const { campaigns } = await reader.ask('{ campaigns { nodes { cells { n } } } }');
  expect(campaigns.nodes).toEqual(Array(CAMPAIGNS).fill({ cells: [{ n: RUNS }] }));
});
