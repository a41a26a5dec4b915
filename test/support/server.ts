import { once } from 'node:events';
import { join } from 'node:path';
import { runCli, spawnCli } from './cli.js';
import { sealing } from './speech.js';
import { createStore } from './store.js';

export const bearer = (credential) => (credential ? { authorization: `Bearer ${credential}` } : {});

/** Only an embedded store makes a signing key for itself. */
export async function withSigningKey(store) {
  store.env.PROBATIVE_SIGNING_KEY_FILE = join(store.folder, 'signing.key');
  await runCli(['keys', 'rotate'], store);
  return store;
}

/** A real `probative serve` process, on the given store or on a new one that `stop` removes. */
export async function startServer({
  env = {},
  args = [],
  store: given = undefined,
  mode = undefined,
  key = undefined,
  command = undefined,
  withKeys = false,
} = {}) {
  const store = given ?? (await createStore(mode));
  if (withKeys && store.mode !== 'embedded') await withSigningKey(sealing(store));
  const { child, output, finished } = spawnCli(['serve', '--port', '0', '--json', ...args], {
    env: { ...store.env, ...env },
    command,
  });
  const started = await Promise.race([once(child.stdout, 'data'), finished]);
  if (!Array.isArray(started)) {
    if (!given) await store.remove();
    throw new Error(`serve exited with ${started.code}: ${started.stderr}`);
  }
  const { url } = JSON.parse(output.stdout);

  /** Text and bytes are sent as they are, anything else as JSON. */
  async function post(path, body, headers = {}) {
    const response = await fetch(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...bearer(key), ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, body: json };
  }

  return {
    url,
    store,
    child,
    output,
    post,
    /** Stores evidence, waits for it, and gives the receipt. */
    send: async (evidence, query = '') => (await post(`/v1/evidence?wait=true&${query}`, evidence)).body,
    async ask(query, variables = {}) {
      const { body } = await post('/graphql', { query, variables });
      if (!body.data || body.errors) throw new Error(JSON.stringify(body.errors ?? body));
      return body.data;
    },
    cli: (...command) => runCli([...command, '--url', url], { env: { PROBATIVE_API_KEY: key } }),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      const result = await finished;
      if (!given) await store.remove();
      return result;
    },
  };
}
