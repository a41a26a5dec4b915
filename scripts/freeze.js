// `npm run freeze [-- --force]`: keeps what this version stores and offers in test/fixtures/releases/VERSION.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeRelease } from './freeze/make-release.js';
import { main, onExit, ROOT } from './lib/lifecycle.js';

await main(async () => {
  const { force } = parseArgs({ options: { force: { type: 'boolean' } } }).values;
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const name = `test/fixtures/releases/${version}`;
  if (existsSync(join(ROOT, name)) && !force) {
    throw new Error(
      `${name} exists, and a released version never changes. Raise the version in package.json, or pass --force if ${version} is not released yet.`,
    );
  }
  const work = mkdtempSync(join(tmpdir(), 'probative-freeze-'));
  onExit(() => rmSync(work, { recursive: true, force: true }));

  const folder = await makeRelease(work);
  rmSync(join(ROOT, name), { recursive: true, force: true });
  cpSync(folder, join(ROOT, name), { recursive: true });
  console.log(`Wrote ${name}`);
});
