import { randomUUID } from 'node:crypto';
import { createReadStream, readSync } from 'node:fs';
import { open, unlink, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Ranges, ResultInput } from '#lib/write/formats';
import { STDIN, type FoundFile } from './found-file.js';

const CHUNK_BYTES = 1024 * 1024;

export interface OpenFile {
  /** The same bytes each time, even if the file is still being appended to. */
  read: () => AsyncIterable<Buffer>;
  ranges: Ranges;
  close(): Promise<void>;
}

/** A file is read twice, since each record carries the digest of the whole. */
export async function openFile({ path, piped }: FoundFile): Promise<OpenFile> {
  const handle = piped ? await openScratchFile() : await open(path);
  try {
    if (piped) await writeFile(handle, path === STDIN ? process.stdin : createReadStream(path));
    const { size } = await handle.stat();
    const ranges: Ranges = { size, read: (position, length) => readRange(handle, position, length) };
    return { read: () => readUpTo(handle, size), ranges, close: () => handle.close() };
  } catch (error) {
    await handle.close();
    throw error;
  }
}

/** It has no name, so nothing is left behind however the process ends. */
async function openScratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `probative-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  await unlink(path);
  return handle;
}

/** A zip takes several small reads for each entry, and the thread pool would take longer than they do. */
function readRange({ fd }: FileHandle, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

async function* readUpTo(handle: FileHandle, size: number): AsyncGenerator<Buffer> {
  for (let position = 0; position < size;) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) throw new Error('the file shrank while it was being read');
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** The file as a reader takes it, with the files that belong to it. */
export async function openInput(found: FoundFile): Promise<ResultInput & Pick<OpenFile, 'close'>> {
  const { file, piped, tables, samples = [] } = found;
  // A run may have thousands of these, so none is held open.
  const others = samples.map((each) => ({ name: each.file, read: () => createReadStream(each.path) }));
  return { ...(await openFile(found)), name: piped ? undefined : file, tables, samples: others };
}
