import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { campaignLines, profiles, RELEASES } from '../data.js';
import { compared, millisecondsOf, rounds } from '../figures.js';

/** A gate that is not open exits with 1, and has answered all the same. */
function unlessClosed(error) {
  if (error.code !== 1) throw error;
  return JSON.parse(error.stdout);
}

export async function measure(bench) {
  const [store, file] = ['warm', 'warm.ndjson'].map((name) => join(bench.folder, name));
  writeFileSync(file, [JSON.stringify(profiles[0]), ...campaignLines(0)].join('\n'));
  await bench.cli(['import', file, '--campaign', 'bench-0', '--data-dir', store]);
  const { bare, gate } = await rounds(5 * bench.sizes.repeats, async () => ({
    bare: await millisecondsOf(() => promisify(execFile)(process.execPath, ['-e', ''], { env: {} })),
    gate: await millisecondsOf(() => bench.cli(['gate', RELEASES[0], '--data-dir', store]).catch(unlessClosed)),
  }));
  return [compared('gate, on a warm embedded store', 'ms', gate, "node -e ''", bare, { atMost: 15 })];
}
