import { VerificationFault } from './fault.js';

/** A bundle's files, all untrusted. `read` must fail rather than give more than the listed size. */
export interface Archive {
  entries: { path: string; size: number }[];
  read(path: string): AsyncIterable<Buffer>;
}

const NEWLINE = 10;
const MAX_LINE_BYTES = 256 * 1024 * 1024;

export function sizeOf({ entries }: Archive, path: string): number {
  const entry = entries.find((candidate) => candidate.path === path);
  if (!entry) throw new VerificationFault('FILE_MISSING', `${path} is not in the bundle.`);
  return entry.size;
}

export async function readWhole(archive: Archive, path: string, maxBytes: number): Promise<Buffer> {
  const size = sizeOf(archive, path);
  if (size > maxBytes)
    throw new VerificationFault('BAD_ARCHIVE', `${path} is ${size} bytes, over the limit of ${maxBytes}.`);
  const chunks: Buffer[] = [];
  for await (const chunk of archive.read(path)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** A file's lines, without their newline. */
export async function* readLines(archive: Archive, path: string): AsyncGenerator<Buffer, void> {
  let parts: Buffer[] = [];
  let held = 0;
  for await (const chunk of archive.read(path)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      yield held > 0 ? Buffer.concat([...parts, chunk.subarray(start, end)]) : chunk.subarray(start, end);
      [parts, held] = [[], 0];
    }
    parts.push(chunk.subarray(start));
    held += chunk.length - start;
    if (held > MAX_LINE_BYTES)
      throw new VerificationFault('BAD_FORMAT', `${path} has a line of over ${MAX_LINE_BYTES} bytes.`);
  }
  if (held > 0) yield Buffer.concat(parts);
}

export const holds = ({ entries }: Archive, path: string): boolean => entries.some((entry) => entry.path === path);
