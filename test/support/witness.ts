import { once } from 'node:events';
import { spawnCli } from './cli.js';

/** Settings for a process whose clock is behind until `child.kill('SIGUSR2')`. */
export const clockBehind = (ms) => ({
  NODE_OPTIONS: `--import ${new URL('shifted-clock.js', import.meta.url).href}`,
  CLOCK_SHIFT_MS: String(-ms),
});

/** A real `probative witness` process. */
export async function startWitness(dataDir, logKeys, port = 0) {
  const keys = logKeys.flatMap((path) => ['--log-key', path]);
  const { child, output, finished } = spawnCli(['witness', ...keys, '--data-dir', dataDir, '--port', port, '--json']);
  const started = await Promise.race([once(child.stdout, 'data'), finished]);
  if (!Array.isArray(started)) throw new Error(`witness exited with ${started.code}: ${started.stderr}`);
  const { url, verifierKey } = JSON.parse(output.stdout);
  return {
    url,
    verifierKey,
    child,
    output,
    setting: `${verifierKey}=${url}`,
    async post(body) {
      const response = await fetch(`${url}/add-checkpoint`, { method: 'POST', body });
      return { status: response.status, type: response.headers.get('content-type'), text: await response.text() };
    },
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return finished;
    },
  };
}
