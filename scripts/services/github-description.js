// GitHub's own description of its API. It is no dependency, because its package holds 400 MB of other editions.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../lib/lifecycle.js';

const VERSION = '24.0.0';
const MEMBER = 'package/generated/api.github.com.json';
const CACHED = join(ROOT, `.cache/github-openapi-${VERSION}.json`);

function fetchDescription() {
  mkdirSync(dirname(CACHED), { recursive: true });
  const cwd = mkdtempSync(`${CACHED}.`);
  const options = { cwd, stdio: 'pipe', shell: process.platform === 'win32' };
  try {
    execFileSync('npm', ['pack', `@octokit/openapi@${VERSION}`], options);
    execFileSync('tar', ['-xzf', `octokit-openapi-${VERSION}.tgz`, MEMBER], options);
    renameSync(join(cwd, MEMBER), CACHED);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function githubDescription() {
  if (!existsSync(CACHED)) fetchDescription();
  return JSON.parse(readFileSync(CACHED, 'utf8'));
}
