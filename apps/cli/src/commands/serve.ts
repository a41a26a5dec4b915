import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiClient } from '#lib/client';
import { findFiles } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { announceServer, claimFolder, withdrawServer } from '../folder-server.js';
import { greeting } from '../greeting.js';
import { loadServer } from '../load-server.js';
import { print } from '../output.js';
import { packagePath } from '../package-path.js';
import { sendFiles } from '../send-files.js';

const LINGER_MS = 1000;

interface Options {
  port?: string;
  host?: string;
  demo?: boolean;
  only?: string;
}

const DEMO = ['examples/campaigns', 'examples/policies/strict.yaml', 'examples/sessions', 'examples/trials'];

export function addServe(program: CliCommand): void {
  program
    .command('serve')
    .description('take in evidence and answer queries over HTTP')
    .option('--port <number>', 'the port; 0 picks a free one (default: 4000)')
    .option('--host <address>', 'the address (default: 127.0.0.1)')
    .option('--only <services>', 'run only these of ingest, projector, api and findings, with commas between')
    .option('--demo', 'also load the synthetic examples')
    .examples('serve --demo', 'serve --port 8080 --data-dir /var/lib/probative')
    .action(run);
}

async function run({ port, host, demo, only }: Options, command: CliCommand): Promise<void> {
  // On a terminal, a line for each request would bury the greeting.
  const logLevel = process.env.PROBATIVE_LOG_LEVEL || (process.stderr.isTTY ? 'warn' : undefined);
  const config = command.localConfig({ port, host, logLevel });
  const lock = config.mode === 'embedded' ? (await claimFolder(config.dataDir)).lock : undefined;
  const [embedded, { openRuntime, serviceModules, startServer }] = await loadServer(lock);
  const services = only?.split(',');
  const modules = serviceModules(services);
  const runtime = await openRuntime(config, embedded, 'server');
  const { url, key, close } = await startServer(runtime, modules);
  const stopRequested = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  try {
    if (lock) announceServer(lock.folder, { url, key });
    // On its own, a service may have to wait for others, and says so at /readyz.
    if (only === undefined) await Promise.race([runtime.readiness.met(config.waitTimeoutMs), stopRequested]);
    if (demo) await sendFiles(new ApiClient(url, key), (await findFiles(DEMO.map((path) => packagePath(path)))).files);
    if (command.globals.json) print(JSON.stringify({ url, mode: config.mode }));
    else print(...greeting({ url, config, needsKey: !(await runtime.authenticator.isOpen()), demo, only: services }));
    await stopRequested;
    runtime.readiness.withdraw();
    await sleep(config.shutdownDelayMs);
  } finally {
    if (lock) withdrawServer(lock.folder);
    await close();
    // A connection to a broker that has stalled may never close.
    setTimeout(() => process.exit(), LINGER_MS).unref();
  }
}
