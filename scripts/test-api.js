// `npm run test:api`: runs Schemathesis against an embedded server of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { COMMAND } from './lib/command.js';
import { main, onExit, ROOT, run } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';
import { installPythonPackage } from './lib/python.js';
import { end } from './services/process.js';

const VERSION = '4.32.5';
const LOG = join(ROOT, '.cache/test-api.log');
const CHECKS = 'not_a_server_error,content_type_conformance,response_schema_conformance';

await main(async () => {
  const { seed, examples } = parseArgs({
    options: { seed: { type: 'string', default: '1' }, examples: { type: 'string', default: '150' } },
  }).values;
  await prepare();
  const schemathesis = join(await installPythonPackage('schemathesis', VERSION), 'schemathesis');
  const folder = mkdtempSync(join(tmpdir(), 'probative-api-'));
  onExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  // None of the developer's settings, which could name a real store. A busy machine is no reason for a 503.
  const env = {
    PROBATIVE_DATA_DIR: join(folder, 'data'),
    PROBATIVE_LOG_LEVEL: 'warn',
    PROBATIVE_DECISION_TIMEOUT_MS: '30000',
  };
  const server = spawn(process.execPath, [COMMAND, 'serve', '--demo', '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', openSync(LOG, 'w')],
  });
  onExit(() => server.kill('SIGKILL'));
  const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server.stdout, 'end')]);
  if (!greeting) throw new Error(`The server did not start. See ${LOG}.`);
  const { url } = JSON.parse(greeting);
  const { secret } = JSON.parse(
    execFileSync(process.execPath, [COMMAND, 'keys', 'create', 'schemathesis', '--scope', 'all', '--json'], { env }),
  );

  const options = {
    header: `Authorization: Bearer ${secret}`,
    checks: CHECKS,
    phases: 'examples,coverage,fuzzing',
    seed,
    'max-examples': examples,
    'generation-database': 'none',
    'suppress-health-check': 'all',
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  process.exitCode = await run(schemathesis, ['run', `${url}/openapi.json`, ...flags], { cwd: folder });
  if (process.exitCode) console.error(`The server's log is in ${LOG}.`);
  await end(server, 'SIGTERM');
});
