import { join } from 'node:path';
import { ROOT, run } from '../lib/lifecycle.js';

const BIN = join(ROOT, '.cache/interop');

async function go(what, ...args) {
  const options = { cwd: join(ROOT, 'scripts/interop/go'), env: { ...process.env, GOBIN: BIN } };
  if (await run('go', args, options).catch(() => 1))
    throw new Error(`Could not build ${what}. It needs Go 1.25 or later.`);
}

/** Builds one of our checkers, and gives its path. */
export async function buildChecker(name) {
  await go(`the checker of ${name}`, 'build', '-buildvcs=false', '-o', join(BIN, name), `./${name}`);
  return join(BIN, name);
}

export async function installLitewitness() {
  const programs = ['litewitness', 'witnessctl'];
  await go('litewitness', 'install', ...programs.map((name) => `filippo.io/torchwood/cmd/${name}@v0.6.1`));
  return programs.map((name) => join(BIN, name));
}
