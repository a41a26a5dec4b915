// One cluster, measured at two sizes. A tenth of its events are the turns of calls, which are sealed.
import { campaignsOfTurns } from '../data.js';
import { grow } from '../grow.js';
import { erasureTimes } from '../erasing.js';
import { exportAll, signingKey, verify } from '../exporting.js';
import { compared, figure, millisecondsOf, rounds } from '../figures.js';
import { peakMibOf } from '../../lib/process-usage.js';
import { QUERIES, statementsFor, timeQuery } from '../queries.js';
import { ingestRate } from '../turns.js';

const MEMORY = { under: 512 };

/** The last fifth of the small size is the measured ingest. It goes to a release that no query asks about. */
async function measureAt(size, { ingest, api, db }, loaded, sizes) {
  const turns = Math.floor(sizes.small / 5 / sizes.repeats);
  await grow(ingest, size - turns * sizes.repeats, loaded);
  const { rate } = await rounds(sizes.repeats, async (round) => {
    const lines = campaignsOfTurns(turns, size + round * 1000).flat();
    loaded.events += lines.length;
    return {
      rate: await ingestRate(
        ingest,
        db,
        lines.map((line) => line.replace(/bench-v\d/, 'unasked')),
      ),
    };
  });
  await db.query('vacuum analyze');
  await db.query('checkpoint');
  const times = {};
  for (const name of Object.keys(QUERIES)) times[name] = await timeQuery(api, name, loaded, sizes);
  console.error(`Measured at ${loaded.events} events.`);
  return { rate, times, erasures: await erasureTimes(ingest, api, size) };
}

export function measure(bench) {
  const { sizes } = bench;
  return bench.withStore('cluster', async (cluster) => {
    const { env, db, serve } = cluster;
    const services = await Promise.all([
      serve('ingest'),
      serve('projector'),
      serve('api', await signingKey(bench, env)),
    ]);
    const [ingest, , api] = services;
    const loaded = await grow(ingest, 1);
    const small = await measureAt(sizes.small, { ingest, api, db }, loaded, sizes);
    const statements = [await statementsFor(10, cluster), await statementsFor(100, cluster)];
    const large = await measureAt(sizes.large, { ingest, api, db }, loaded, sizes);

    const [atSmall, atLarge] = [sizes.small, sizes.large].map((size) => `at ${size.toLocaleString('en')} events`);
    const peaks = services.map(({ role, child }) => [role, peakMibOf(child.pid)]);
    let bundle, verified;
    const exportMs = await millisecondsOf(async () => (bundle = await exportAll(bench, api)));
    const verifyMs = await millisecondsOf(async () => (verified = await verify(bench, bundle)));
    peaks.push(
      ['api after export --all', peakMibOf(api.child.pid)],
      ['export', bundle.peakMib],
      ['verify', verified.peakMib],
    );
    return [
      ...Object.keys(QUERIES).map((name) =>
        compared(`p95 of ${name} ${atLarge}`, 'ms', large.times[name].p95, atSmall, small.times[name].p95, {
          atMost: 1.3,
        }),
      ),
      compared(`Erasing a call ${atLarge}`, 'ms', large.erasures, atSmall, small.erasures, { atMost: 2 }),
      figure(`The first findings query ${atLarge}`, 'ms', [large.times.findings.first]),
      compared(`Ingest ${atLarge}`, 'a second', large.rate, atSmall, small.rate, { atLeast: 0.8 }),
      ...peaks.map(([name, peak]) => figure(`Peak memory of ${name}`, 'MiB', [peak], MEMORY)),
      figure(`export --all ${atLarge}`, 's', [exportMs / 1000]),
      figure(`verify ${atLarge}`, 's', [verifyMs / 1000]),
      figure('SQL for a page of 10 campaigns with cells', 'statements', [statements[0]]),
      figure('SQL for a page of 100 campaigns with cells', 'statements', [statements[1]]),
    ];
  });
}
