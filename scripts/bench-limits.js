// `npm run bench:limits`: how quickly each limit refuses, and the server's peak memory, in Postgres mode.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus, loadavg } from 'node:os';
import { createInterface } from 'node:readline';
import { COMMAND } from './lib/command.js';
import { main, onExit, ROOT } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';
import { cpuMsOf, peakMibOf } from './lib/process-usage.js';
import { CASES } from './limits/cases.js';
import { CAPPED, exchange } from './limits/exchange.js';
import { start as startPostgres } from './services/postgres.js';

const RUNS = 5;
const [MAX_MS, MAX_MIB] = [1000, 512];

async function startServer(databaseUrl) {
  const args = [COMMAND, 'serve', '--demo', '--port', '0', '--json'];
  const env = { ...CAPPED, DATABASE_URL: databaseUrl, PROBATIVE_LOG_LEVEL: 'error' };
  const child = spawn(process.execPath, args, { cwd: ROOT, env, stdio: ['ignore', 'pipe', 'inherit'] });
  onExit(() => child.kill('SIGKILL'));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'close')]);
  if (typeof line !== 'string') throw new Error('The server did not start.');
  return { child, url: JSON.parse(line).url };
}

await main(async () => {
  await prepare();
  const postgres = await startPostgres();
  const { child, url } = await startServer(postgres.url);
  console.log(
    `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}. Peak after start: ${peakMibOf(child.pid)} MiB\n`,
  );
  console.log(
    '| Request | Status | Median, ms | Slowest, ms | Server CPU, ms | Peak so far, MiB |\n| --- | --- | --- | --- | --- | --- |',
  );
  for (const [name, make, status, says] of CASES) {
    const [request, times, cpuBefore] = [make(), [], cpuMsOf(child.pid)];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      const answer = await exchange(url, request);
      times.push(Math.ceil(performance.now() - start));
      if (answer.status !== status || !says.test(answer.text))
        throw new Error(`${name}: answered ${answer.status} ${answer.text.slice(0, 300)}`);
    }
    times.sort((a, b) => a - b);
    console.log(
      `| ${name} | ${status} | ${times[RUNS >> 1]} | ${times.at(-1)} | ${(cpuMsOf(child.pid) - cpuBefore) / RUNS} | ${peakMibOf(child.pid)} |`,
    );
    if (times.at(-1) >= MAX_MS || peakMibOf(child.pid) >= MAX_MIB) process.exitCode = 1;
  }
  console.log(`\nLoad average: ${loadavg()[0].toFixed(1)}`);
  if (process.exitCode) console.error(`A refusal took ${MAX_MS} ms or more, or memory reached ${MAX_MIB} MiB.`);
  child.kill();
  await once(child, 'close');
  await postgres.stop();
});
