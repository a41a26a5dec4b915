import { readdirSync, readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT } from '../lib/lifecycle.js';

/** The zips hold only what the dump holds. A short host name would be found in ordinary words, so it is not sought. */
export function assertNoLeak(folder, work) {
  const host = hostname().length >= 8 && hostname() !== 'localhost' ? [hostname()] : [];
  const secrets = ['PRIVATE KEY', basename(work), ROOT, ...host];
  for (const name of readdirSync(folder, { recursive: true })) {
    if (statSync(join(folder, name)).isDirectory()) continue;
    const bytes = readFileSync(join(folder, name));
    const found = secrets.find((secret) => bytes.includes(secret));
    if (found) throw new Error(`Nothing was frozen: ${name} holds "${found}", which must not be published.`);
  }
}
