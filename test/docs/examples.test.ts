// Runs every fenced block of the manual, page by page and in order, beside one demo server.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startServer } from '../support/server.js';
import { manual, readPage, ROOT } from './pages.js';
import { createShell } from './shell.js';

/** Shown, and not run: formats, log lines and a broker's settings. Commands in them must still exist. */
const ILLUSTRATIONS = ['text', 'properties'];

/** `test/e2e/sql.test.ts` runs these. */
const isSql = (path, language) => path === 'docs/sql.md' && language === 'sql';

/** `npm test` needs only Node, so `npm run check:release` runs these. */
const LEFT_TO_RELEASE = process.env.PROBATIVE_TEST_FULL === '1' ? [] : ['python'];

let server;
beforeAll(async () => {
  server = await startServer({ mode: 'embedded', args: ['--demo'] });
});
afterAll(() => server?.stop());

/** In text, `…` stands for whatever is left out, and lines may wrap anywhere. */
function expectOutput(actual, { language, text }) {
  if (language === 'json') return expect(JSON.parse(actual)).toEqual(JSON.parse(text));
  const flat = (lines) => lines.replace(/\s+/g, ' ').trim();
  const parts = text.split('…').map((part) => flat(part).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  expect(flat(actual)).toMatch(new RegExp(`^${parts.join('.*')}$`));
}

/** Page info is there even when nothing was found. */
const holdsData = (value) =>
  value !== null &&
  (typeof value !== 'object' || Object.entries(value).some(([key, inner]) => key !== 'pageInfo' && holdsData(inner)));

async function ask(query) {
  const data = await server.ask(query);
  const empty = Object.keys(data).filter((field) => !holdsData(data[field]));
  if (empty.length > 0) throw new Error(`The demo has no answer for ${empty.join(', ')}.`);
  return JSON.stringify({ data });
}

/** Has the product check a profile, a policy or a routes file. */
async function validate(text, shell) {
  const { kind, routes } = parse(text);
  const check = { 'probative.profile': 'profiles', 'probative.policy': 'policies' }[kind];
  if (!check && !routes)
    throw new Error('This is no profile, policy or routes file. Mark it: <!-- not run: REASON -->');
  shell.save('example.yaml', text);
  if (check) return shell.run(`probative ${check} validate example.yaml`);
  return shell.run('PROBATIVE_TRACKERS_FILE=example.yaml probative findings sync --dry-run --data-dir trial');
}

const RUNNERS = {
  sh: (text, shell) => shell.run(text),
  ts: (text, shell) => shell.runProgram(text),
  python: (text, shell) => shell.runPython(text),
  graphql: ask,
  yaml: validate,
  json: validate,
};

async function run({ language, text, output }, shell) {
  if (!Object.hasOwn(RUNNERS, language)) throw new Error(`Nothing runs a block of the language "${language}".`);
  const actual = await RUNNERS[language](text, shell);
  if (output) expectOutput(actual, output);
}

describe('a block fails', () => {
  const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
  const UNSELECTED = `import { gql, type ResultOf } from 'probative/client';
    const document = gql('{ ledger { cursor } }');
    export const originOf = ({ ledger }: ResultOf<typeof document>) => ledger.origin;`;
  let shell;
  beforeAll(() => {
    shell = createShell(server, 'wrong');
  });

  test.each([
    ['when an early command fails', fenced('sh', 'false\ntrue'), /line 1 exits 1/],
    ['when a command fails in a pipe', fenced('sh', 'false | cat'), /line 1 exits 1/],
    ['when a command should fail and does not', fenced('sh', 'true # exits 1\ntrue'), /no failed line/],
    ['on an unset variable', fenced('sh', 'echo $NOT_SET'), /unbound/],
    ['before it reaches another host', fenced('sh', 'echo https://example.org'), /Mark it/],
    ['on other text', fenced('sh', 'echo a b c') + fenced('text', 'a … d'), /toMatch/],
    ['on other JSON', fenced('sh', 'echo [1]') + fenced('json', '[2]'), /toEqual/],
    ['on an unknown field', fenced('graphql', '{ ledger { colour } }'), /colour/],
    ['on a field that a program did not select', fenced('ts', UNSELECTED), /Property 'origin' does not exist/],
    ['on an empty answer', fenced('graphql', '{ runs(arm: "x") { nodes { arm } pageInfo { hasNextPage } } }'), /runs/],
    ['on an invalid profile', fenced('yaml', 'kind: probative.profile'), /release/],
    ['in a language that nothing runs', fenced('bash', 'true'), /Nothing runs/],
  ])('%s', (_, page, message) => expect(run(readPage('wrong.md', page).blocks[0], shell)).rejects.toThrow(message));
});

// Its first key closes the server to the other pages' requests.
const isLast = ({ path }) => Number(path === 'docs/security.md');

describe.each(manual.toSorted((a, b) => isLast(a) - isLast(b)))('$path', ({ path, blocks }) => {
  let shell;
  const runnable = blocks.filter(
    ({ notRun, language }) =>
      !notRun && ![...ILLUSTRATIONS, ...LEFT_TO_RELEASE].includes(language) && !isSql(path, language),
  );
  for (const block of runnable) {
    test(`${block.place} (${block.language})`, () => run(block, (shell ??= createShell(server, path))));
  }
  if (path === 'docs/findings.md') {
    test('examples/trackers.yaml', () => validate(readFileSync(join(ROOT, 'examples/trackers.yaml'), 'utf8'), shell));
  }
});
