import { range, shuffle } from 'es-toolkit';
import getPort from 'get-port';

/** Below those that the system hands out, or a connection could take one before its server starts or restarts. */
const PORTS = range(20_000, 32_768);
const given = new Set();

/** A port that this process has not been given before. */
export async function freePort() {
  const port = await getPort({ host: '127.0.0.1', port: shuffle(PORTS), exclude: given });
  given.add(port);
  return port;
}
