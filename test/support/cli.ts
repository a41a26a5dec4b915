import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { COMMAND as MAIN } from '../../scripts/lib/command.js';

export { MAIN };

/** A developer's own settings must never point a test at a real store. */
export const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(PROBATIVE_|KAFKA_|DATABASE_URL|OTEL_)/.test(name)),
);

/** Starts the compiled command, or an installed one. `finished` gives `{ code, stdout, stderr }`. */
export function spawnCli(args, { env = {}, input = '', cwd = undefined, command = undefined } = {}) {
  const [program, ...first] = command ? [command] : [process.execPath, MAIN];
  const child = spawn(program, [...first, ...args], { env: { ...cleanEnvironment, ...env }, cwd });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => undefined).end(input);
  return { child, output, finished: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const runCli = (args, options = {}) => spawnCli(args, options).finished;
