import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Which library may import which. Those in domain/ also get no I/O, clock or randomness. */
const LIBRARIES = {
  'domain/proofs': [],
  'domain/events': ['proofs'],
  'domain/trials': ['events'],
  'domain/campaigns': ['events', 'trials'],
  'domain/policy': ['events'],
  'domain/senders': ['events'],
  'domain/findings': ['events', 'senders', 'campaigns', 'trials', 'policy'],
  'domain/answers': ['events', 'campaigns', 'trials', 'policy', 'findings'],
  'domain/graphql': [],
  'domain/pages': ['events', 'senders', 'graphql', 'campaigns', 'trials', 'policy', 'findings', 'answers'],
  'domain/kinds': ['events', 'senders', 'campaigns', 'trials', 'policy', 'answers', 'graphql', 'pages'],
  'domain/verifier': ['proofs', 'events', 'senders', 'campaigns', 'trials', 'policy', 'answers', 'pages', 'kinds'],
  'write/formats': ['events', 'campaigns', 'trials', 'policy'],
  'write/intake': ['events', 'senders', 'campaigns', 'trials', 'policy', 'kinds', 'formats'],
  'write/ledger': ['events', 'proofs'],
  'write/privacy': ['events', 'policy', 'config', 'intake', 'ledger'],
  'write/decisions': ['events', 'policy', 'config', 'telemetry', 'intake', 'ledger', 'privacy'],
  'write/kafka': ['events', 'senders', 'policy', 'access', 'config', 'intake', 'ledger', 'privacy'],
  'read/projections': ['events', 'senders', 'campaigns', 'trials', 'policy', 'findings', 'answers', 'kinds', 'ledger'],
  'read/queries': [
    'events',
    'senders',
    'campaigns',
    'trials',
    'policy',
    'findings',
    'answers',
    'ledger',
    'projections',
  ],
  'deliver/exports': [
    'proofs',
    'events',
    'campaigns',
    'trials',
    'policy',
    'kinds',
    'verifier',
    'access',
    'config',
    'intake',
    'ledger',
    'privacy',
    'projections',
    'senders',
    'witness',
  ],
  'deliver/witness': ['proofs', 'events', 'config', 'intake', 'ledger', 'projections'],
  'deliver/trackers': ['events', 'findings', 'config', 'intake', 'ledger', 'projections', 'queries'],
  'platform/access': ['events', 'senders', 'policy', 'config', 'intake', 'ledger'],
  'platform/config': ['events'],
  'platform/http': ['events', 'access', 'config', 'ledger'],
  'platform/telemetry': ['events', 'senders', 'config', 'ledger', 'policy'],
  // package.json ships these with it, and no others.
  client: ['events', 'graphql'],
};

const throughIndex = {
  regex: '^(\\.\\./)+(apps/|libs/|([^/]+/){1,2}src/)',
  message: 'Import another folder as #lib/GROUP/NAME.',
};
const onlyLibraries = (allowed) => ({
  regex: `^#(app/|lib/client$|lib/[a-z]+/(?!(${allowed.join('|')})$))`,
  message: `This library may import only: ${allowed.join(', ') || 'no other'}.`,
});
const noNest = { regex: '^(@nestjs/|fastify$|mercurius$)', message: 'NestJS stays in apps/ and platform/http.' };
const noIo = {
  regex: '^(node:(?!(crypto|buffer)$)|pg$|kysely|kafkajs|@electric-sql/)',
  message: 'Pure libraries do no I/O.',
};
const impure = 'Pure libraries read no clock and draw no random number.';
const restrictImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

export default typescript.config(
  { ignores: ['dist', '.cache', '.probative'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{apps/*,libs/*/*,libs/client}/src/**/*.{ts,tsx}', 'migrations/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      ...restrictImports(throughIndex),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    // In a code-first schema a class only declares a shape, and resolvers return plain objects of that shape.
    files: ['apps/api/src/**/*.ts'],
    rules: { '@typescript-eslint/no-unsafe-class-instance-assignment': 'off' },
  },
  ...Object.entries(LIBRARIES).map(([name, allowed]) => ({
    files: [`libs/${name}/src/**`],
    rules: restrictImports(
      throughIndex,
      onlyLibraries(allowed),
      ...(name === 'platform/http' ? [] : [noNest]),
      ...(name.startsWith('domain/') ? [noIo] : []),
    ),
  })),
  {
    files: ['libs/domain/*/src/**'],
    rules: {
      'no-restricted-globals': ['error', 'process', 'fetch', 'performance', 'crypto', 'setTimeout', 'setInterval'],
      'no-restricted-syntax': [
        'error',
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: impure },
        { selector: "MemberExpression[object.name='Date'][property.name='now']", message: impure },
        { selector: "MemberExpression[object.name='Math'][property.name='random']", message: impure },
        { selector: 'ImportSpecifier[imported.name=/^(random|generateKey)/]', message: impure },
      ],
    },
  },
  {
    files: ['**/test/**/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
);
