import { readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipWriter } from '../src/zip-writer.js';

test('what waits on disk for its place in a bundle is not readable there', async () => {
  const text = 'My quillwort hurts. '.repeat(613);
  const writer = new ZipWriter(new Date(0));
  const spooled = [];
  const zip = writer.start(async () => {
    await writer.spool([{ path: 'report.html', text }]);
    // Other tests' exports come and go beside this one.
    for (const folder of readdirSync(tmpdir()).filter((name) => name.startsWith('probative-export-'))) {
      const file = join(tmpdir(), folder, '0');
      if (statSync(file, { throwIfNoEntry: false })?.size === text.length) spooled.push(readFileSync(file));
    }
    writer.close();
  });
  await buffer(zip);
  expect(spooled.map((bytes) => bytes.includes('quillwort'))).toEqual([false]);
});
