// The peer: Emmett's event store on the same PostgreSQL, called in this process, so without the cost of HTTP.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, run } from '../lib/lifecycle.js';
import { rateOf } from './figures.js';
import { inParallel } from './http.js';
import { WRITERS } from './turns.js';

const VERSION = '0.42.0';
const PACKAGES = [`emmett-postgresql@${VERSION}`, `emmett@${VERSION}`, 'pongo@0.16.11'];

/** Under .cache, once, so that only the benchmark depends on it. */
async function installed() {
  const folder = join(ROOT, `.cache/emmett-${VERSION}`);
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    const packages = PACKAGES.map((name) => `@event-driven-io/${name}`);
    const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages];
    if ((await run('npm', args, { stdio: ['ignore', 2, 2] })) !== 0) throw new Error('Could not install Emmett.');
    writeFileSync(done, '');
  }
  return createRequire(done)('@event-driven-io/emmett-postgresql');
}

const noCells = () => ({ cells: {} });

/** A document for each campaign, with the turns and claims of each cell. */
function evolve({ cells }, { data }) {
  const name = `${data.scenario_id}/${data.control_arm}`;
  const { turns = 0, claims = 0 } = cells[name] ?? {};
  return { cells: { ...cells, [name]: { turns: turns + 1, claims: claims + data.claims_made.length } } };
}

const PROJECTIONS = {
  /** The usual kind, which reads and writes its document for each event. */
  stock: ({ pongoSingleStreamProjection }) =>
    pongoSingleStreamProjection({ collectionName: 'campaigns', canHandle: ['Turn'], initialState: noCells, evolve }),
  /** Emmett at its fastest: once for each append. */
  batched: ({ pongoProjection }) =>
    pongoProjection({
      name: 'campaigns',
      canHandle: ['Turn'],
      handle: (events, { pongo }) =>
        pongo
          .db()
          .collection('campaigns')
          .handle(events[0].metadata.streamName, (campaign) => events.reduce(evolve, campaign ?? noCells())),
    }),
};

/** Each campaign is a stream, and is appended in one call. */
export async function emmettRate({ env, db }, kind, [first, ...campaigns]) {
  const emmett = await installed();
  const projections = [{ type: 'inline', projection: PROJECTIONS[kind](emmett) }];
  const store = emmett.getPostgreSQLEventStore(env.DATABASE_URL, { projections });
  const append = (lines) => {
    const events = lines.map((line) => ({ type: 'Turn', data: JSON.parse(line) }));
    return store.appendToStream(events[0].data.campaign_id, events);
  };
  // The first append makes the tables.
  await append(first);
  const timed = campaigns.flat().length;
  const rate = await rateOf(timed, () => inParallel(WRITERS, campaigns, append));
  await store.close();

  const { rows } = await db.query(`select sum((value->'turns')::int) from campaigns, jsonb_each(data->'cells')`);
  if (Number(rows[0].sum) !== first.length + timed) throw new Error(`Emmett's projection holds ${rows[0].sum} turns.`);
  return rate;
}
