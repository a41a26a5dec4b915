import { createPrivateKey } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { openPinned, PATHS, verifyBundle } from '#lib/domain/verifier';
import { sha256Hex, signStatement } from '#lib/domain/proofs';
import { openZip } from '../../apps/cli/src/verify/zip-archive.js';

// A bundle's files are held as `{ path: text }`.

export const REQUEST_EXPORT = (args) => `mutation { requestExport(${args}) { id path events streams } }`;

/** Saves the bundle at a server's path, and unpacks it. */
export async function download(server, path) {
  const response = await fetch(server.url + path);
  if (!response.ok) throw new Error(await response.text());
  const zip = join(server.store.folder, `${path.split('/').at(-1)}.zip`);
  writeFileSync(zip, Buffer.from(await response.arrayBuffer()));
  const archive = await openZip(zip);
  const files = {};
  for (const entry of archive.entries) files[entry.path] = (await buffer(archive.read(entry.path))).toString();
  return { zip, files };
}

export const exportOf = async (server, args) =>
  download(server, (await server.ask(REQUEST_EXPORT(args))).requestExport.path);

export const textAt = async (server, path) => (await fetch(server.url + path)).text();

export function verifyFiles(files, keys, pinned = undefined, more = {}) {
  const entries = Object.entries(files).map(([path, text]) => ({ path, size: Buffer.byteLength(text) }));
  async function* read(path) {
    yield Buffer.from(files[path]);
  }
  return verifyBundle(async () => ({ entries, read }), { keys, pins: pinned && openPinned(pinned, keys), ...more });
}

export const linesOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const statementOf = (files) =>
  JSON.parse(Buffer.from(JSON.parse(files[PATHS.statement]).payload, 'base64').toString());

/** What an operator who holds the key can do: sign any files, under any predicate. */
export function signedAgain(files, keyFile, predicate = {}) {
  const statement = statementOf(files);
  Object.assign(statement.predicate, predicate);
  statement.subject = Object.entries(files)
    .filter(([name]) => name !== PATHS.statement)
    .map(([name, text]) => ({
      name,
      digest: { sha256: sha256Hex(text) },
      annotations: { size: Buffer.byteLength(text) },
    }));
  const envelope = signStatement(Buffer.from(JSON.stringify(statement)), createPrivateKey(readFileSync(keyFile)));
  return { ...files, [PATHS.statement]: JSON.stringify(envelope) };
}

/** A real zip of `[path, content, options]` entries. */
export function zipOf(entries) {
  const zip = new ZipFile();
  for (const [path, content, options] of entries) zip.addBuffer(Buffer.from(content), path, options);
  zip.end();
  return buffer(zip.outputStream);
}
