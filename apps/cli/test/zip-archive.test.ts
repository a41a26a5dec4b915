import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PATHS, verifyBundle } from '#lib/domain/verifier';
import { zipOf } from '../../../test/support/bundle.js';
import { openZip } from '../src/verify/zip-archive.js';

const root = mkdtempSync(join(tmpdir(), 'probative-zip-'));
afterAll(() => rmSync(root, { recursive: true }));

test('an unzipped bundle cannot be verified, which is no fault of the evidence', () =>
  expect(verifyBundle(() => openZip(root), { keys: [] })).rejects.toThrow(
    /Nothing was verified: .* is a folder.*zip -r/,
  ));

test('a bundle that was zipped with its folder says so', async () => {
  const path = join(root, 'nested.zip');
  writeFileSync(path, await zipOf([[`march/${PATHS.statement}`, '{}']]));
  expect((await verifyBundle(() => openZip(path), { keys: [] })).integrity).toMatchObject({
    code: 'FILE_MISSING',
    message: expect.stringMatching(/is in a folder.*zip -r/),
  });
});
