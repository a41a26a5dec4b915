// A program that was written against a released version keeps working. CONTRIBUTING.md says what to do if this fails.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSchema, findBreakingChanges, findDangerousChanges } from 'graphql';
import { variables } from '#lib/platform/config';
import { commandsOf } from '../../../scripts/freeze/commands.js';
import { breaksOf, commandTerms, routeTerms } from '../../../test/support/contracts.js';
import { releases } from '../../../test/support/releases.js';
import { createProgram } from '../src/program.js';

const ROOT = new URL('../../../', import.meta.url);
/** `npm run schemas -- --check` holds the files in schemas/ to the code. */
const current = (path) => readFileSync(new URL(path, ROOT), 'utf8');

test('the version in package.json is frozen', () => {
  expect(releases.map(({ version }) => version)).toContain(JSON.parse(current('package.json')).version);
});

test.each(['probative', 'probative/dist/bin/probative.js'])('%s cannot be imported', (name) => {
  const code = `import.meta.resolve(${JSON.stringify(name)})`;
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', code], { cwd: fileURLToPath(ROOT) });
  expect(String(stderr)).toContain('ERR_PACKAGE_PATH_NOT_EXPORTED');
});

describe.each(releases)('since $version', (release) => {
  test('the GraphQL schema has no breaking change, and no other default', () => {
    const schemas = [release.text('schema.graphql'), current('schemas/schema.graphql')].map((sdl) => buildSchema(sdl));
    const defaults = findDangerousChanges(...schemas).filter(({ type }) => type === 'ARG_DEFAULT_VALUE_CHANGE');
    expect([...findBreakingChanges(...schemas), ...defaults]).toEqual([]);
  });

  test('no route, parameter or member of a body has gone or become required', () => {
    const documents = [release.text('openapi.json'), current('schemas/openapi.json')];
    expect(breaksOf(...documents.map((text) => routeTerms(JSON.parse(text))))).toEqual([]);
  });

  test('no command, argument or flag has gone or become required', () => {
    expect(breaksOf(...[release.lines('commands.ndjson'), commandsOf(createProgram())].map(commandTerms))).toEqual([]);
  });

  test('no setting has gone without an upgrade step', () => {
    const known = variables.map(({ name }) => name);
    const gone = JSON.parse(release.text('settings.json')).filter((name) => !known.includes(name));
    expect(gone).toEqual(release.version === '0.1.0' ? ['PROBATIVE_CACHE_BYTES'] : []);
    for (const name of gone) expect(current('CHANGELOG.md')).toContain(name);
  });
});
