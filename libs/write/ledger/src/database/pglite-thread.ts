// What the thread of `openEmbedded` runs. It answers each message once: PostgreSQL's protocol, or null to close.
import { existsSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { createPglite, openDurablePglite } from './pglite.js';

const dataDir = workerData as string;
if (!existsSync(dataDir)) await createPglite(dataDir);
const pglite = await openDurablePglite(dataDir);

async function answer(request: Uint8Array | null): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  if (request) await pglite.execProtocolRawStream(request, { onRawData: (chunk) => chunks.push(chunk.slice()) });
  else await pglite.close();
  return Buffer.concat(chunks);
}

parentPort?.on(
  'message',
  (request: Uint8Array | null) => void answer(request).then((reply) => parentPort?.postMessage(reply)),
);
parentPort?.postMessage(new Uint8Array());
