import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Service } from '../faults/service.js';
import { COMMAND } from '../lib/command.js';
import { ROOT } from '../lib/lifecycle.js';

const example = (path) => join(ROOT, 'examples', path);

/**
 * Fills a folder with what an auditor would hold. The key is rotated and the ledger grows between the pin and the
 * export. Resolves to the number of events in the bundle.
 */
export async function makeOutput(folder, dataDir) {
  // Two shards, so that a shard with pinned events is sure to grow.
  const env = { PROBATIVE_DATA_DIR: dataDir, PROBATIVE_SHARDS: '2' };
  const cli = (...args) => execFileSync(process.execPath, [COMMAND, ...args], { env, cwd: folder });
  const save = (name, ...args) => writeFileSync(join(folder, name), cli(...args));
  const server = new Service(COMMAND, 'ingest,api', env);
  await server.start();
  cli('import', example('campaigns/synthetic-v1.profile.yaml'), example('campaigns/synthetic-rc1'));
  save('pinned.txt', 'checkpoint');
  save('earlier.pem', 'keys', 'public', '--pem');
  cli('keys', 'rotate');
  cli('import', example('campaigns/synthetic-rc2'), example('calls/tuning.jsonl'));
  save('operator.key', 'keys', 'public');
  save('operator.pem', 'keys', 'public', '--pem');
  const made = cli(
    'export',
    '--from',
    '2000-01-01',
    '--to',
    '9000-01-01',
    '--since',
    'pinned.txt',
    '-o',
    'export.zip',
    '--json',
  );
  await server.stop('SIGTERM');
  execFileSync('unzip', ['-q', 'export.zip', '-d', 'unpacked'], { cwd: folder });
  return JSON.parse(made).events;
}
