import { sum } from 'es-toolkit';
import { ApiClient } from '#lib/client';
import { ProbativeError } from '#lib/domain/events';
import type { CliCommand } from './command.js';
import { claimFolder } from './folder-server.js';
import { loadServer } from './load-server.js';
import { progress } from './output.js';

/** Checked here, because fetch would quote the secret in its error and blame the network. */
function keyFromEnvironment(): string | undefined {
  const key = process.env.PROBATIVE_API_KEY?.trim();
  if (!key || /^[!-~]+$/.test(key)) return key;
  throw new ProbativeError('BAD_INPUT', 'PROBATIVE_API_KEY must hold one key or token, and nothing else.');
}

/** Runs work against --url, else the server that holds the folder, else a server of this process's own. */
export async function withStore<Result>(
  command: CliCommand,
  work: (api: ApiClient) => Promise<Result>,
): Promise<Result> {
  const { url } = command;
  if (url) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new ProbativeError('BAD_INPUT', '--url must be an address such as http://127.0.0.1:4000.');
    }
    return work(new ApiClient(url, keyFromEnvironment()));
  }

  const config = command.config({
    host: '127.0.0.1',
    port: '0',
    logLevel: process.env.PROBATIVE_LOG_LEVEL || 'error',
  });
  const claim = config.mode === 'embedded' ? await claimFolder(config.dataDir) : undefined;
  if (claim?.server) return work(new ApiClient(claim.server.url, claim.server.key));

  progress('Opening the store');
  const [embedded, { commandModules, openRuntime, startServer }] = await loadServer(claim?.lock);
  const runtime = await openRuntime(config, embedded, 'command');
  const server = await startServer(runtime, await commandModules(runtime));
  try {
    // A new cluster has no origin until its first events have come back through Kafka.
    if (runtime.broker && sum(await runtime.ledger.cursor()) === 0) await runtime.readiness.met(config.waitTimeoutMs);
    return await work(new ApiClient(server.url, server.key));
  } finally {
    await server.close();
  }
}
