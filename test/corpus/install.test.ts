// What a user gets from a tarball or a git URL, far from the checkout and its node_modules.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';
import { CAMPAIGNS, differences, expectedAnswers, queryText } from './expected.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const INSTALL_TIMEOUT_MS = 1_200_000;
const QUIET = ['--no-audit', '--no-fund'];

/** As in a user's shell: without what `npm run` adds, which includes the checkout's own programs. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(':'),
};
const output = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();

/** Each installs in an empty folder, and gives the path of the command. */
const ways = {
  async 'a tarball'(folder) {
    const tarball = (await output(ROOT, 'npm', 'pack', '--pack-destination', folder)).split('\n').at(-1);
    await output(folder, 'npm', 'install', ...QUIET, '--prefix', folder, `./${tarball}`);
    return join(folder, 'node_modules/.bin/probative');
  },
  async 'a git URL'(folder) {
    const url = `git+${pathToFileURL(ROOT)}#${await output(ROOT, 'git', 'rev-parse', 'HEAD')}`;
    await output(folder, 'npm', 'install', ...QUIET, '--global', '--install-links', '--prefix', folder, url);
    return join(folder, 'bin/probative');
  },
};

describe.each(Object.keys(ways))('installed from %s', (way) => {
  const folder = mkdtempSync(join(tmpdir(), 'probative-install-'));
  const cwd = join(folder, 'work');
  let command;
  let server;
  const cli = async (...args) => {
    const result = await runCli(args, { command, cwd });
    expect(result).toMatchObject({ code: 0 });
    return result.stdout;
  };

  beforeAll(async () => {
    mkdirSync(cwd);
    command = await ways[way](folder);
  }, INSTALL_TIMEOUT_MS);
  afterAll(async () => {
    await server?.stop();
    rmSync(folder, { recursive: true, force: true });
  });

  test('it imports the corpus', async () => {
    expect(JSON.parse(await cli('import', CAMPAIGNS, '--json'))).toMatchObject({ rejected: 0, conflicts: 0 });
  });

  test('it answers a query', async () => {
    const [{ name, data }] = expectedAnswers('playbook');
    const answer = JSON.parse(await cli('query', queryText('playbook'), '--var', `id=${name}`));
    expect(differences(answer.data, data)).toEqual([]);
  });

  test('it serves the console, GraphiQL and the examples', async () => {
    server = await startServer({
      command,
      args: ['--demo'],
      store: { env: { PROBATIVE_DATA_DIR: join(cwd, '.probative') } },
    });
    const text = async (path) => {
      const response = await fetch(server.url + path);
      expect([path, response.status]).toEqual([path, 200]);
      return response.text();
    };
    expect(await text('/')).toMatch(/v0\.6\.3\.1/);
    expect(await text('/')).toMatch(/synthetic-v1/);
    const scripts = [...(await text('/graphiql')).matchAll(/<script[^>]* src="([^"]+)"/g)];
    expect(scripts.length).toBeGreaterThan(0);
    for (const [, src] of scripts) await text(new URL(src, `${server.url}/graphiql`).pathname);
  });

  test('it exports and verifies', async () => {
    writeFileSync(join(cwd, 'operator.key'), await cli('keys', 'public'));
    await cli('export', '--release', 'v0.6.3.1', '-o', 'release.zip');
    expect(await cli('verify', 'release.zip', '--key', 'operator.key')).toMatch(/Integrity: OK[^]*Figures: OK/);
  });
});
