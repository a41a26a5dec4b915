import { once } from 'node:events';
import { InvalidArgumentError } from 'commander';
import { originSchema } from '#lib/domain/events';
import { parseNamedKeys } from '#lib/domain/proofs';
import { KEYS_REMEDY, readAuditorFile } from '../auditor-files.js';
import type { CliCommand } from '../command.js';
import { collect } from '../options.js';
import { print, warn } from '../output.js';

interface Options {
  logKey: string[];
  name?: string;
  port: string;
  host?: string;
}

const DEFAULT_FOLDER = '.probative-witness';

function keyName(text: string): string {
  const { error } = originSchema.safeParse(text);
  if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message ?? ''}.`);
  return text;
}

export function addWitness(program: CliCommand): void {
  program
    .command('witness')
    .description(`cosign an operator's checkpoints; keeps its state in --data-dir (default: ${DEFAULT_FOLDER})`)
    .requiredOption('--log-key <file>', "the operator's public keys; repeat it for each ledger", collect)
    .option('--name <name>', 'the name in a new key, such as audit.example.org/w1', keyName)
    .option('--port <number>', 'the port; 0 picks a free one', '4100')
    .option('--host <address>', 'the address (default: 127.0.0.1)')
    .examples('witness --log-key operator.key --data-dir witness > witness.key')
    .action(run);
}

async function run({ logKey, name, port, host }: Options, command: CliCommand): Promise<void> {
  const config = command.localConfig({ port, host });
  const files = logKey.map((path) => readAuditorFile(path, (text) => parseNamedKeys(text, 'log'), KEYS_REMEDY));
  const keys = (await Promise.all(files)).flat();
  const [{ serveWitness }, { Cosigner }, { createLogger }] = await Promise.all([
    import('#app/witness'),
    import('#lib/deliver/witness'),
    import('#lib/platform/telemetry'),
  ]);
  const cosigner = Cosigner.open(command.globals.dataDir ?? DEFAULT_FOLDER, keys, name);
  const stopRequested = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const { url, close } = await serveWitness(cosigner, config, createLogger(config));
  const { verifierKey } = cosigner;
  print(command.globals.json ? JSON.stringify({ url, verifierKey }) : verifierKey);
  if (!command.globals.json) warn(`Listening. The operator sets PROBATIVE_WITNESSES=${verifierKey}=${url}`);
  await stopRequested;
  await close();
  cosigner.close();
}
