import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/trials', import.meta.url));
const bytes = (...path) => readFileSync(join(FIXTURES, ...path));

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

async function cellsOf(id) {
  const query = 'query ($id: ID!) { evaluation(id: $id) { cells { suite subject scored } } }';
  return (await server.ask(query, { id })).evaluation.cells;
}

test('a log sent over HTTP takes the names given, and is a duplicate when imported', async () => {
  const receipt = await server.send(bytes('inspect-sums.eval'), 'evaluation=e1&suite=s&subject=m&release=v1');
  expect(receipt).toMatchObject({ accepted: 9, evaluations: ['e1'] });
  expect(await cellsOf('e1')).toEqual([{ suite: 's', subject: 'm', scored: 8 }]);
  const flags = ['--evaluation', 'e1', '--suite', 's', '--subject', 'm', '--release', 'v1', '--json'];
  const { stdout } = await server.cli('import', join(FIXTURES, 'inspect-sums.eval'), ...flags);
  expect(JSON.parse(stdout)).toMatchObject({ accepted: 0, duplicates: 9, evaluations: ['e1'] });
});

test('a table takes its columns from the query', async () => {
  const receipt = await server.send('set,id,ok\na,1,pass\nb,1,fail\n', 'column=task=set+id&column=score=ok');
  expect(await cellsOf(receipt.evaluations[0])).toEqual([{ suite: 'default', subject: 'default', scored: 2 }]);
  const { status, body } = await server.post('/v1/evidence?column=tusk=id', 'id,ok\n1,1\n');
  expect([status, body.detail]).toEqual([400, expect.stringContaining('The column parameter is not usable')]);
});

test("lm-eval's files go in one form", async () => {
  const body = new FormData();
  for (const name of readdirSync(join(FIXTURES, 'lm-eval')))
    body.append('file', new Blob([bytes('lm-eval', name)]), name);
  const receipt = await (await fetch(`${server.url}/v1/evidence?wait=true`, { method: 'POST', body })).json();
  expect((await cellsOf(receipt.evaluations[0])).map(({ suite }) => suite)).toEqual(['sums', 'sums_written']);
});

test('a pipe is read like a file', async () => {
  const { stdout } = await runCli(['import', '-', '--json', '--url', server.url], {
    input: bytes('inspect-errors.eval'),
  });
  expect(JSON.parse(stdout)).toMatchObject({ accepted: 9, rejected: 0 });
});

test('the command that a table is refused with works', async () => {
  const path = join(server.store.folder, 'scores.csv');
  writeFileSync(path, 'case_id,model,reward\na,m,1\nb,m,0\n');
  const refused = await server.cli('import', path, '--release', 'v3');
  const [, command] = /for example: probative (.*)/.exec(refused.stdout);
  expect([refused.code, (await server.cli(...command.split(' '))).code]).toEqual([1, 0]);
});

test('a newer file that cannot be read is one rejection, and closes the gate', async () => {
  const checks = [{ suite: 'default', score: 'pass', allPass: true }];
  await server.send({ kind: 'probative.profile', release: 'v4', checks });
  await server.send('<testsuite><testcase name="a"/></testsuite>', 'release=v4');
  const isOpen = async () => (await server.ask('{ release(id: "v4") { gate { open } } }')).release.gate.open;
  expect(await isOpen()).toBe(true);
  const { status, body } = await server.post('/v1/evidence?wait=true&release=v4', '<html>\nBad gateway\n</html>');
  expect([status, body.rejected, await isOpen()]).toEqual([422, 1, false]);
});

test('yes and no are scores, and a column of other words is refused', async () => {
  const { evaluations } = await server.send('task,score\na,Yes\nb,no\nc,Passed\nd,N/A\n');
  const query = 'query ($id: ID!) { evaluation(id: $id) { cells { scores { mean } } } }';
  expect((await server.ask(query, { id: evaluations[0] })).evaluation.cells).toEqual([{ scores: [{ mean: 2 / 3 }] }]);
  expect((await server.send('task,score\na,good\nb,bad\n')).problems).toMatchObject([
    { line: 2, message: expect.stringContaining('the column score has no score, only text such as "good"') },
  ]);
});

test('earlier checks that are sent again, and so do not apply, fail the command', async () => {
  const [strict, lax] = [0.9, 0.6].map((limit) => {
    const path = join(server.store.folder, `${limit}.yaml`);
    writeFileSync(path, `kind: probative.profile\nrelease: restored\nchecks: [{ score: pass, atLeast: ${limit} }]\n`);
    return path;
  });
  for (const path of [strict, lax]) await server.cli('import', path);
  const refused = { code: 1, stdout: expect.stringContaining('does NOT apply') };
  expect(await server.cli('import', strict)).toMatchObject(refused);
  expect(await server.cli('profiles', 'register', strict)).toMatchObject(refused);
  expect(await server.cli('import', strict, lax)).toMatchObject({ code: 0 });
});

test('a run that writes the same file as an earlier one is not silently outranked by the run in between', async () => {
  const [failing, passing] = [0, 1].map((score) => {
    const path = join(server.store.folder, `run-${score}.csv`);
    writeFileSync(path, `task,score\nrerun,${score}\n`);
    return path;
  });
  const imported = (...args) => server.cli('import', '--release', 'rerun', ...args);
  for (const path of [failing, failing, passing, passing]) expect(await imported(path)).toMatchObject({ code: 0 });
  expect(await imported(failing)).toMatchObject({ code: 1, stdout: expect.stringContaining('its own --evaluation') });
  const { text } = await server.post('/v1/evidence?wait=true&release=rerun', 'task,score\nrerun,0\n');
  expect(JSON.parse(text)).toMatchObject({
    accepted: 0,
    outranked: [{ message: expect.stringContaining('NOT apply') }],
  });
  expect(await imported(failing, passing)).toMatchObject({ code: 0 });
  expect(await imported(failing, '--evaluation', 'third')).toMatchObject({ code: 0 });
});
