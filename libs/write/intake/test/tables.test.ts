import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { savedAs } from '../../formats/test/support.js';
import { imported, inFolder, sent } from './trials.js';

const COLUMNS = ['task=task_id', 'subject=model', 'score=reward', 'score=solved'];

const rows = fc.array(
  fc.record({
    task: fc.integer({ min: 0, max: 6 }),
    model: fc.constantFrom('größer café', 'a, "b"; c'),
    reward: fc.option(fc.integer({ min: -300, max: 300 }).map((number) => number / 100)),
    solved: fc.boolean(),
    error: fc.option(fc.constant('timed\nout'), { freq: 2 }),
  }),
  { minLength: 1, maxLength: 12 },
);

const styles = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  quoted: fc.boolean(),
  header: fc.constantFrom('task_id,model,reward,solved,error', 'Task ID, Model ,REWARD,Solved,Error'),
  title: fc.constantFrom('', 'Results, week 3\n\n'),
  gap: fc.boolean(),
  mark: fc.constantFrom('.', ','),
  float: fc.boolean(),
  missing: fc.constantFrom('', 'NaN', '#N/A'),
  fine: fc.constantFrom('', 'FALSE', '0', 'None'),
  words: fc.constantFrom(['0', '1'], ['FALSE', 'TRUE'], ['Fail', 'pass']),
  save: fc.constantFrom(Buffer.from, (text) => Buffer.from(text, 'latin1'), ...Object.values(savedAs)),
});

function csvOf(table, { delimiter, quoted, header, title, gap, mark, float, missing, fine, words, save }) {
  const lines = table.flatMap(({ task, model, reward, solved, error }) => [
    [
      float ? `${task}${mark}0` : task,
      model,
      String(reward ?? missing).replace('.', mark),
      words[+solved],
      error ?? fine,
    ],
    ...(gap ? [['', '', '', '', '']] : []),
  ]);
  return save(title + stringify([header.split(','), ...lines], { delimiter, quoted }));
}

test('a table gives the same trials however it is saved', async () => {
  const property = fc.asyncProperty(rows, styles, async (table, style) => {
    const objects = table.map(({ task, ...rest }) => ({ task_id: task, ...rest }));
    const { trials } = await sent(JSON.stringify(objects, null, 1), { columns: COLUMNS });
    expect(trials).toHaveLength(table.length);
    const lines = objects.map((row) => JSON.stringify(row).replace('"reward":null', '"reward":NaN')).join('\n');
    for (const body of [csvOf(table, style), lines, JSON.stringify({ results: objects })])
      expect(await sent(body, { columns: COLUMNS })).toMatchObject({ faults: [], trials });
  });
  await fc.assert(property, { seed: 17, numRuns: 150 });
});

test.each([
  ['task,score\na,1\n\n"b\nc",1\n,0\n', 'the row at line 6 has no task'],
  ['task,score\na,1\nb', 'line 3 has 1 of 2 cells'],
  ['task,score\na,0,5\n', 'line 2 has 3 cells'],
  ['task,score\na,"1,234"\n', 'a decimal comma or a thousands separator'],
  ['task,score,score\na,1,0\n', 'two columns are named "score"'],
  ['task,score\na,1\nTotal,1\n', 'looks like a total'],
  ['{"task":"a","score":1}\n{"task":"b","sco', 'cut short or damaged at line 2'],
  [
    'task,model,score\na,x,1\na,y,0\n',
    '--column repeat=model. If they are models or variants: POST /v1/evidence?column=subject=model',
  ],
  ['task,style,score\na,x,1\na,y,0\nb,x,1\nb,y,1\n', 'differ in the column style (x, y)'],
  ['case_id,seed,reward\na,1,1\nb,1,0\n', 'column=task=case_id&column=repeat=seed&column=score=reward'],
])('%j gives one rejection and no trial', async (body, message) => {
  const { drafts, faults } = await sent(body);
  expect([drafts.length, faults]).toEqual([1, [expect.stringContaining(message)]]);
});

test.each([
  ['task,seed,score\na,7,1\na,8,0\n', [{ repeat: '1' }, { repeat: '2' }]],
  ['task,score\n1.0,1\n1.10,1\n', [{ task: '1.0' }, { task: '1.10' }]],
  ['task,score\na,"1,234"\nb,"1,000.5"\nc,7%\n', [1234, 1000.5, 0.07].map((score) => ({ scores: { score } }))],
  ['task;score\na;1.234\nb;0,5\n', [1234, 0.5].map((score) => ({ scores: { score } }))],
  ['{"task":"a","error":{"message":"down"}}\n{"task":"b","score":1}', [{ reason: 'down' }, { scores: { score: 1 } }]],
  ['task,score\n', []],
])('%j is read', async (body, trials) => {
  expect(await sent(body)).toMatchObject({ faults: [], trials });
});

test('joins nested columns, leaving out empty parts', async () => {
  const body = '{"a":"x","info":{"b":1},"ok":true}\n{"a":null,"info":{"b":2},"ok":false}';
  const { trials } = await sent(body, { columns: ['task=a+info.b', 'score=ok'] });
  expect(trials.map(({ task }) => task)).toEqual(['x/1', '2']);
});

test('JSON lines that go on in another layout keep their rows and their line numbers', async () => {
  const lines = Array.from({ length: 5000 }, (_, task) => `{"task":${task},"score":1}\n`).join('');
  const { trials } = await sent(`${lines}\n{\n  "task": "last",\n  "score": NaN\n}`);
  expect([trials.length, trials.at(-1).task]).toEqual([5001, 'last']);
  expect((await sent(`${lines}{"task":`)).faults).toEqual([expect.stringContaining('damaged at line 5001')]);
});

test('more than 10,000 trials go in blocks, and other tables in the folder are skipped', async () => {
  const big = `task,score\n${Array.from({ length: 10_700 }, (_, task) => `${task},1\n`).join('')}`;
  const { drafts, evaluation, skipped } = await inFolder({ 'a.csv': big, 'b.csv': 'name,price\nx,1\n' }, imported);
  expect(drafts.map(({ type }) => type.slice(10))).toEqual([...Array(12).fill('trials'), 'evaluation']);
  expect([evaluation.cells[0].tasks, skipped.length]).toEqual([10_700, 1]);
});
