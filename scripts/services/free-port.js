// It is loaded before the packages are installed, so it uses none.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below those that the system hands out, or a connection could take one before its server starts or restarts. */
const PORTS = [20_000, 32_768];
const tried = new Set();

/** A port that this process has not been given before. */
export async function freePort() {
  const port = randomInt(...PORTS);
  if (tried.has(port)) return freePort();
  tried.add(port);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
