const transform = { react: { runtime: 'automatic', importSource: 'preact' } };
const compile = (parser) => [
  '@swc/jest',
  { jsc: { parser: { syntax: 'typescript', ...parser }, transform, target: 'es2023' } },
];

const shared = {
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: { '\\.ts$': compile({}), '\\.tsx$': compile({ tsx: true }) },
  moduleNameMapper: {
    '^#lib/(.*)$': '<rootDir>/libs/$1/src/index.ts',
    '^#migrations$': '<rootDir>/migrations/index.ts',
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts', '$1.tsx'],
  },
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.cache'],
};
const project = (displayName, testMatch, ignored = []) => ({
  ...shared,
  displayName,
  testMatch: [`<rootDir>/${testMatch}`],
  testPathIgnorePatterns: ['/node_modules/', ...ignored],
});

/** Set by `npm run check:release`, which has the time to run everything in every mode. */
const isFull = process.env.PROBATIVE_TEST_FULL === '1';

/** The end-to-end files that rest on what differs between stores. The others run embedded, which has the same SQL. */
const endToEnd = (...files) => `test/e2e/${isFull ? '*' : `{${files.join(',')}}`}.test.ts`;

/** Slow files that only `npm run check:release` runs. */
const slow = (...files) => (isFull ? [] : files.map((name) => `/${name}\\.test\\.ts$`));

export default {
  testTimeout: 300_000,
  maxWorkers: 2,
  testSequencer: './scripts/lib/test-order.js',
  projects: [
    project(
      'unit',
      '{apps/*,libs/*/*,libs/client}/test/**/*.test.ts',
      slow('campaign-rows', 'session-store', 'trial-rows'),
    ),
    project(
      'e2e',
      'test/e2e/*.test.ts',
      slow('campaign-answers', 'measurements', 'read-models', 'report', 'trackers', 'trial-workflow', 'witnesses'),
    ),
    project('docs', 'test/docs/*.test.ts'),
    project('postgres', 'test/postgres/*.test.ts', slow('limits', 'rewritten-history')),
    project('e2e-postgres', endToEnd('crash', 'findings', 'graphql', 'operations', 'shutdown', 'sql')),
    project(
      'cluster',
      'test/cluster/*.test.ts',
      slow(
        'compose',
        'console',
        'decisions',
        'gate',
        'inbox-retention',
        'keys',
        'move',
        'recovery',
        'refusals',
        'secure',
        'witnesses',
      ),
    ),
    project('e2e-cluster', endToEnd('decisions', 'evidence', 'shutdown', 'tracing')),
    project('trackers', 'test/trackers/*.test.ts', slow('calls', 'servers')),
    project('browser', 'test/browser/*.test.ts', slow('calls', 'every-page', 'oidc', 'sign-in')),
    project('browser-postgres', `test/browser/${isFull ? '*' : 'sign-in'}.test.ts`),
    project('release', 'test/release/*.test.ts'),
    project('corpus', 'test/corpus/*.test.ts', slow('install', 'report')),
  ],
};
