// Runs before anything is installed, so it uses Node's own modules only.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './lifecycle.js';

// Progress goes to stderr, which leaves stdout to the command that follows.
const TO_STDERR = { stdio: ['ignore', 2, 2] };

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

function checkNode() {
  const least = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    throw new Error(`Probative needs Node ${least} or later, and this is ${process.version}. Upgrade Node.`);
  }
}

/** npm writes its record of node_modules last, so an interrupted install has none. */
function matchesLockFile() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(ROOT, record))) return false;
  const installed = readJson(record).packages;
  const locked = readJson('package-lock.json').packages;
  return (
    Object.entries(locked).every(([path, { optional }]) => path === '' || optional || path in installed) &&
    Object.entries(installed).every(
      ([path, { version }]) => locked[path]?.version === version && existsSync(join(ROOT, path)),
    )
  );
}

async function install() {
  console.error('Installing dependencies...');
  // The compiler is a development dependency, which NODE_ENV=production would leave out.
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund'];
  const code = await run('npm', args, { ...TO_STDERR, shell: process.platform === 'win32' });
  if (code !== 0) throw new Error('`npm ci` failed. Fix the cause that it gives above, and run this again.');
}

export async function compile() {
  console.error('Compiling...');
  const code = await run(process.execPath, ['node_modules/typescript/bin/tsc'], TO_STDERR);
  if (code !== 0) throw new Error('Compiling failed. Fix the errors above, and run this again.');
  await (await import('./bundle.js')).bundle(ROOT);
}

/** Brings node_modules and dist up to date. */
export async function prepare() {
  checkNode();
  if (!matchesLockFile()) await install();
  await compile();
}
