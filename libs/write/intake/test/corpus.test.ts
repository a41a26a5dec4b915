import { contentOfCall } from '#lib/domain/policy';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { populationOf, readCorpus } from '#lib/write/intake';

const root = mkdtempSync(join(tmpdir(), 'probative-corpus-'));
afterAll(() => rmSync(root, { recursive: true }));

function read(files) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return readCorpus([folder], () => undefined);
}

const CALLS = 'id,idg01_violation\na,1\n';
const HEADER = 'conversation_id,turn_index,speaker,text\n';
const TURNS = `${HEADER}a,10,caller,Olé\na,9,agent,"One, ""two""\nthree"\n`;
const call = (id, rest = {}) => JSON.stringify({ id, turns: [{ speaker: 'agent', text: 'Hi' }], ...rest });

test.each([
  ['as it is', (text) => text],
  ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16 with tabs', (text) => Buffer.from(`\uFEFF${text.replace(/,(?! )/g, '\t')}`, 'utf16le')],
  ['as Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['as UTF-16 with no BOM', (text) => Buffer.from(text, 'utf16le').swap16()],
  ['with semicolons', (text) => `sep=;\n${text.replace(/,(?! )/g, ';')}`],
  [
    'with a title, a spelled-out header and empty rows',
    (text) => `Calls\n\n${text.replace(/.*/, (header) => header.toUpperCase().replaceAll('_', ' '))},,\n\n`,
  ],
])('a CSV pair is read %s', async (_, saved) => {
  const [{ call }, ...others] = await read({ 'x.csv': saved(CALLS), 'y.csv': saved(TURNS) });
  expect(others).toEqual([]);
  expect(contentOfCall(call)).toMatchObject({
    id: 'a',
    labels: { violated: ['IDG-01'] },
    inputs: [
      { speaker: 'agent', text: 'One, "two"\nthree' },
      { speaker: 'caller', text: 'Olé' },
    ],
  });
});

test("a label on any row of one sheet is the call's", async () => {
  const calls = await read({ 'a.csv': 'call_id,role,text,IDG01 Violation\na,user,Hi,0\na,bot,Hi,TRUE\nb,bot,Hi,0' });
  expect(calls.map(({ call }) => call.labels.violated)).toEqual([['IDG-01'], []]);
});

test('two pairs in a folder are matched by name', async () => {
  const calls = await read({
    'may-conversations.csv': CALLS,
    'may-turns.csv': TURNS,
    'june-conversations.csv': CALLS.replace('\na', '\nb'),
    'june-turns.csv': `${HEADER}b,1,agent,Hi`,
  });
  expect(calls.map(({ call }) => [call.id, contentOfCall(call).inputs.length])).toEqual([
    ['b', 1],
    ['a', 2],
  ]);
});

test.each([
  ['a,11,robot,Hi', /t\.csv:5: at .*speaker/],
  ['a,9,agent,Hi', /t\.csv:5: .*the same turn_index/],
  ['a,x,agent,Hi', /t\.csv:5: .*turn_index must be a whole number/],
  ['\nb,1,agent,Hi', /t\.csv:6: .*conversation_id is not in/],
  ['a,11,agent,Hi, there', /t\.csv:5: .*more or fewer cells/],
  ['a,11,agent,"Hi\nthere', /t\.csv:5: not valid CSV/],
])('the row %j is refused at its line', (row, message) =>
  expect(read({ 'c.csv': CALLS, 't.csv': TURNS + row })).rejects.toThrow(message),
);

test.each([
  [{ 'c.csv': CALLS }, /c\.csv: a table of conversations needs/],
  [{ 'c.csv': `${CALLS}a,0`, 't.csv': TURNS }, /c\.csv:3: .*more than one row/],
  [{ 'c.csv': CALLS.replace('a,1', 'a,2'), 't.csv': TURNS }, /c\.csv:2: at .*idg01_violation: must be true or false/],
  [{ 'a.jsonl': `${call('a')}\n{"id":` }, /a\.jsonl:2: /],
  [{ 'a.jsonl': `${call('a')}\n${call('a')}` }, /a\.jsonl:2: the id "a" is also at .*a\.jsonl:1/],
  [
    { 'a.json': `{"calls": [\n${call('a')},\n${call('b', { labels: ['IDG-99'] })}]}` },
    /a\.json:3: at .*calls\[1\]\.labels/,
  ],
  [{ 'c.csv': `${CALLS},0`, 't.csv': TURNS }, /c\.csv:3: at \$\.id: is missing/],
  [{ 'a.jsonl': '' }, /a\.jsonl: holds no calls/],
])('bad input names its place: %#', (files, message) => expect(read(files)).rejects.toThrow(message));

test('populations are not mixed', async () => {
  const scenario = JSON.stringify({ scenario_id: 's', expected_violations: [], turns: [{ speech_text: 'Hi' }] });
  const [bare, labelled, governed] = await read({
    'a.jsonl': [call('a'), call('b', { labels: [] }), scenario].join('\n'),
  });
  expect([bare, labelled, governed].map((each) => populationOf([each]))).toEqual([
    'shadow_pilot',
    'labelled_transcripts',
    'governance',
  ]);
  expect(() => populationOf([labelled, bare])).toThrow(/a\.jsonl:1: this call has no labels/);
  expect(() => populationOf([bare], 'adversarial')).toThrow('no labels');
  expect(() => populationOf([labelled, governed])).toThrow('different populations');
});
