// `npm run bench`: each figure beside its baseline, on real servers with durability on. Linux only.
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { copyBuild } from './faults/build.js';
import { main } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';

const PARTS = [
  'ingest',
  'kafka',
  'import',
  'command',
  'decisions',
  'replay',
  'verify',
  'answers',
  'contention',
  'idle',
  'memory',
  'trials',
  'pages',
  'scale',
];
const SIZES = {
  full: { repeats: 3, turns: 60_000, decisions: 12_000, calls: 8000, small: 100_000, large: 1_000_000, queries: 300 },
  quick: { repeats: 1, turns: 12_000, decisions: 3000, calls: 1000, small: 12_000, large: 36_000, queries: 40 },
};

const options = {
  quick: { type: 'boolean' },
  json: { type: 'boolean' },
  only: { type: 'string' },
  profiles: { type: 'string' },
};

await main(async () => {
  const { quick = false, json, only, profiles } = parseArgs({ options }).values;
  const parts = only?.split(',') ?? PARTS;
  if (!parts.every((part) => PARTS.includes(part))) throw new Error(`--only takes some of ${PARTS.join(', ')}.`);
  if (process.platform !== 'linux') throw new Error('Peak memory is read from /proc, so this needs Linux.');
  await prepare();

  const { Bench } = await import('./bench/bench.js');
  const { describe } = await import('./bench/figures.js');
  const bench = await Bench.start(await copyBuild(), SIZES[quick ? 'quick' : 'full'], profiles);
  const figures = [];
  for (const part of parts) {
    console.error(`Measuring ${part}...`);
    const measured = await (await import(`./bench/parts/${part}.js`)).measure(bench);
    for (const figure of measured) (json ? console.error : console.log)(describe(figure));
    figures.push(...measured);
  }
  const machine = {
    cpu: cpus()[0].model,
    cores: cpus().length,
    memoryGib: Math.round(totalmem() / 2 ** 30),
    node: process.version,
    postgres: bench.postgresVersion,
  };
  const misses = figures.filter(({ met }) => met === false).length;
  if (json) console.log(JSON.stringify({ machine, quick, sizes: bench.sizes, figures }, null, 2));
  else console.log(`\n${Object.values(machine).join(', ')}. Targets missed: ${misses}.`);
  process.exit(misses > 0 ? 1 : 0);
});
