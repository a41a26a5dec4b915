import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { exportAll, signingKey, verify } from '../exporting.js';
import { compared, rateOf, rounds } from '../figures.js';
import { grow } from '../grow.js';

async function parseAndHash(file) {
  for await (const line of createInterface({ input: createReadStream(file) })) {
    JSON.parse(line);
    hash('sha256', line);
  }
}

export async function measure(bench) {
  const bundle = await bench.withStore('postgres', async ({ env, serve }) => {
    const server = await serve('ingest,api', await signingKey(bench, env));
    await grow(server, bench.sizes.small);
    return exportAll(bench, server);
  });
  execFileSync('unzip', ['-qo', bundle.zip, 'events.ndjson', '-d', bench.folder]);
  const { read, verified } = await rounds(bench.sizes.repeats, async () => ({
    read: await rateOf(bundle.events, () => parseAndHash(join(bench.folder, 'events.ndjson'))),
    verified: await rateOf(bundle.events, () => verify(bench, bundle)),
  }));
  return [compared('verify, with its start-up', 'a second', verified, 'parsing and hashing', read, { atLeast: 0.35 })];
}
