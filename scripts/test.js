// Runs one suite: `node scripts/test.js SUITE [jest arguments]`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { main, ROOT, run } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';
import { testServers } from './services/test-servers.js';

/** Each pass is one run of jest, in one mode of the product. */
const SUITES = {
  embedded: { passes: { embedded: ['unit', 'e2e', 'docs'] } },
  cluster: { passes: { postgres: ['e2e-postgres', 'postgres'], cluster: ['e2e-cluster', 'cluster'] } },
  trackers: { passes: { postgres: ['trackers'] } },
  browser: { passes: { embedded: ['browser'], postgres: ['browser-postgres'] } },
  release: { passes: { postgres: ['release'] } },
  corpus: { passes: { cluster: ['corpus'] }, needsFolder: join(ROOT, '../shared/corpus') },
};

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];

/** The projects go last: jest would read a file name after them as one more project. */
const jestCommand = (args, projects) => [...JEST, ...args, '--selectProjects', ...projects];

/** A file name among the arguments may match tests of one pass only. */
function hasTests(args, projects) {
  const { stdout, status } = spawnSync(process.execPath, jestCommand(['--listTests', ...args], projects), {
    cwd: ROOT,
    encoding: 'utf8',
  });
  return status !== 0 || /\.test\.ts/.test(stdout);
}

/** The tests tell their mode by which servers they are given. */
function runPass(mode, command, servers) {
  const env = { ...process.env, ...servers };
  if (mode === 'embedded') delete env.PROBATIVE_TEST_DATABASE_URL;
  if (mode !== 'cluster') delete env.PROBATIVE_TEST_KAFKA_BROKERS;
  console.error(`Testing in ${mode} mode...`);
  return run(process.execPath, command, { env });
}

await main(async () => {
  const [name, ...jestArgs] = process.argv.slice(2);
  const suite = SUITES[name];
  if (!suite) throw new Error(`Name a suite: ${Object.keys(SUITES).join(', ')}.`);
  if (suite.needsFolder && !existsSync(suite.needsFolder)) {
    throw new Error(
      `These tests read ${suite.needsFolder}, which is absent. Put the corpus there, or run \`npm test\`.`,
    );
  }
  await prepare();

  const passes = Object.entries(suite.passes).filter(
    ([, projects]) => jestArgs.length === 0 || hasTests(jestArgs, projects),
  );
  if (passes.length === 0) throw new Error(`No test of the ${name} suite matches: ${jestArgs.join(' ')}`);
  const modes = passes.map(([mode]) => mode);
  const servers = await testServers({
    postgres: modes.some((mode) => mode !== 'embedded'),
    kafka: modes.includes('cluster'),
  });
  for (const [mode, projects] of passes) {
    const code = await runPass(mode, jestCommand(jestArgs, projects), servers.env);
    process.exitCode ||= code;
  }
  await servers.stop();
});
