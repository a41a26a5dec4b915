import assert from 'node:assert';
import { createCipheriv, createDecipheriv, createHash, randomBytes, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Output } from '#lib/domain/kinds';
import type { Statement } from '#lib/domain/verifier';
import { groupBy } from '#lib/domain/events';

interface Tally {
  hash: Hash;
  size: number;
}

const COMPRESSION_LEVEL = 1;
const SPOOL_CIPHER = 'aes-256-ctr';

/** Results can hold speech, and a killed process leaves its files behind. So each has a key that is only in memory. */
class SpoolFile {
  private readonly secret = [randomBytes(32), randomBytes(16)] as const;
  private readonly cipher = createCipheriv(SPOOL_CIPHER, ...this.secret);

  constructor(private readonly path: string) {}

  append(bytes: Buffer): Promise<void> {
    return appendFile(this.path, this.cipher.update(bytes));
  }

  read(): Readable {
    // A failure or an early end of either stream destroys the other, and the caller listens to this one.
    return pipeline(createReadStream(this.path), createDecipheriv(SPOOL_CIPHER, ...this.secret), () => undefined);
  }
}

/**
 * Writes a bundle's zip as it is read. A zip takes one file at a time, so the events go straight into it,
 * and what is derived from them waits in a private folder on disk.
 */
export class ZipWriter {
  private readonly zip = new ZipFile();
  private readonly tallies = new Map<string, Tally>();
  private readonly spooled = new Map<string, SpoolFile>();
  private folder: string | undefined;

  constructor(private readonly mtime: Date) {}

  /** Runs `write`, whose failure breaks the stream, so that a partial bundle is never taken for a whole one. */
  start(write: () => Promise<void>): Readable {
    const output = this.zip.outputStream;
    assert(output instanceof Readable);
    this.zip.on('error', (error: Error) => output.destroy(error));
    const written = write().then(
      () => this.zip.end(),
      (error: unknown) => void output.destroy(error as Error),
    );
    output.once('close', () => void written.then(() => this.removeSpool()));
    return output;
  }

  /** Resolves when the file is written, which is no sooner than the reader takes it. */
  async stream(path: string, chunks: AsyncIterable<string>): Promise<void> {
    const source = Readable.from(this.tallied(path, chunks), { objectMode: false });
    const stop = (): unknown => source.destroy();
    this.zip.outputStream.once('close', stop);
    this.zip.addReadStream(source, path, this.options(true));
    await finished(source).finally(() => this.zip.outputStream.off('close', stop));
  }

  async spool(outputs: Pick<Output, 'path' | 'text'>[]): Promise<void> {
    this.folder ??= await mkdtemp(join(tmpdir(), 'probative-export-'));
    for (const [path, parts] of groupBy(outputs, (output) => output.path)) {
      const file = this.spooled.get(path) ?? new SpoolFile(join(this.folder, String(this.spooled.size)));
      this.spooled.set(path, file);
      await file.append(this.tally(path, parts.map(({ text }) => text).join('')));
    }
  }

  /** Adds the spooled files, and lists every file so far. */
  close(): Statement['subject'] {
    let reading: Readable | undefined;
    this.zip.outputStream.once('close', () => reading?.destroy());
    for (const [path, file] of this.spooled) {
      this.zip.addReadStreamLazy(path, this.options((this.tallies.get(path)?.size ?? 0) > 2 ** 31), (ready) => {
        reading = file.read().on('error', (error) => this.zip.emit('error', error));
        ready(null, reading);
      });
    }
    return [...this.tallies].map(([name, { hash, size }]) => ({
      name,
      digest: { sha256: hash.digest('hex') },
      annotations: { size },
    }));
  }

  addLast(path: string, content: string): void {
    this.zip.addBuffer(Buffer.from(content), path, this.options(false));
  }

  private async removeSpool(): Promise<void> {
    if (this.folder !== undefined) await rm(this.folder, { recursive: true, force: true });
  }

  private options(large: boolean): { mtime: Date; compressionLevel: number; forceZip64Format: boolean } {
    return { mtime: this.mtime, compressionLevel: COMPRESSION_LEVEL, forceZip64Format: large };
  }

  private async *tallied(path: string, chunks: AsyncIterable<string>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) yield this.tally(path, chunk);
  }

  private tally(path: string, text: string): Buffer {
    const bytes = Buffer.from(text);
    const tally = this.tallies.get(path) ?? { hash: createHash('sha256'), size: 0 };
    this.tallies.set(path, { hash: tally.hash.update(bytes), size: tally.size + bytes.length });
    return bytes;
  }
}
