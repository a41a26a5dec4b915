// What a user gets from a tarball or a git URL, far from the checkout and its node_modules.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { readPage } from '../docs/pages.js';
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

  test('it compares two evaluations', async () => {
    const sides = ['before', 'after'].map((name) => join(ROOT, `examples/results/${name}.csv`));
    expect(await cli('compare', ...sides)).toMatch(/score +0\.367 +0\.717 .* HIGHER/);
  });

  test('it imports calls', async () => {
    await cli('import', join(ROOT, 'examples/calls/platforms/retell.json'), '--actor', 'installed');
    expect(JSON.parse(await cli('calls', '--actor', 'installed', '--json')).calls).toHaveLength(1);
  });

  test("a strict TypeScript project compiles and runs the manual's program against the client", async () => {
    const { text } = readPage('docs/api.md').blocks.find(({ language }) => language === 'ts');
    writeFileSync(join(cwd, 'main.mts'), text.replace('http://127.0.0.1:4000', server.url));
    // The project has the installed package and Node's types, and nothing else.
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(join(realpathSync(command), '../../..'), join(cwd, 'node_modules/probative'));
    const options = `--strict --skipLibCheck --module nodenext --types node --typeRoots ${ROOT}node_modules/@types`;
    await output(
      cwd,
      process.execPath,
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      ...options.split(' '),
      'main.mts',
    );
    expect(await output(cwd, process.execPath, 'main.mjs')).toMatch(/^0 true\n[^]*synthetic-rc2[^]*probative\.trial /);
  });

  test('it exports and verifies', async () => {
    writeFileSync(join(cwd, 'operator.key'), await cli('keys', 'public'));
    await cli('export', '--release', 'v0.6.3.1', '-o', 'release.zip');
    expect(await cli('verify', 'release.zip', '--key', 'operator.key')).toMatch(/Integrity: OK[^]*Figures: OK/);
  });
});
