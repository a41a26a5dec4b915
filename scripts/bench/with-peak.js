import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { onExit } from '../lib/lifecycle.js';

const REPORTER = new URL('report-peak.js', import.meta.url).href;

/** What a command prints with --json, and its peak memory. The bare environment keeps out NODE_OPTIONS, and with it any heap flag. */
export async function withPeak({ command, nodeFlags }, args) {
  const child = spawn(process.execPath, [...nodeFlags, '--import', REPORTER, command, ...args, '--json'], {
    env: {},
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  onExit(() => child.kill('SIGKILL'));
  const [output, peak, [code]] = await Promise.all([text(child.stdout), text(child.stdio[3]), once(child, 'exit')]);
  if (code !== 0) throw new Error(`${args[0]} exited with ${code}. ${output.slice(0, 1000)}`);
  return { ...JSON.parse(output), peakMib: Number(peak) };
}
