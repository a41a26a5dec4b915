import { gzipSync } from 'node:zlib';
import { read } from './calls.js';
import { imported, inFolder } from './trials.js';

const at = (time) => `2026-05-03T${time}.000Z`;
const HEADER = 'conversation_id,speaker,text\n';
const SHEET = `${HEADER}a,agent,Olé\na,caller,Yes\nb,agent,Hi\n`;

test.each([
  SHEET,
  gzipSync(SHEET),
  `${SHEET}Total,,\n`,
  Buffer.from(SHEET.replaceAll(',', ';'), 'latin1'),
  Buffer.from(`\uFEFF${SHEET.replaceAll(',', '\t')}`, 'utf16le'),
  '"Calls, May",,\n,,\nCall ID,Role,Message\na,Agent:,Olé\n,user,Yes\nCall ID,Role,Message\nb,bot,Hi',
  SHEET.replace(HEADER, 'Interaction ID,Participant,Transcript Text\n'),
  'id,Turn,text,speaker,session_id,note\n1,2,Yes,caller,a\n2,1,Hi,agent,b,x\n3,1,Olé,agent,a',
])('one sheet is read however it is saved: %#', async (body) => {
  const { turns, faults } = await read(body);
  expect([turns.map((turn) => turn.slice(0, 3).join()), faults]).toEqual([
    ['a,agent,Olé', 'a,caller,Yes', 'b,agent,Hi'],
    [],
  ]);
});

test.each([
  ['start_time', at('10:00:00'), at('10:00:00'), [at('10:00:00'), null]],
  ['timestamp', at('10:00:00'), '', [at('10:00:00'), null]],
  ['timestamp', at('10:00:00'), at('10:00:09'), [at('10:00:00'), at('10:00:09')]],
  ['started_at', '46145.4166666667', '46145.4166666667', [at('10:00:00'), null]],
  ['timestamp', '46145.4166666667', '"46145,4167708333"', [at('10:00:00'), at('10:00:09')]],
  ['date,start_time', '46145,10:00', '46145,10:00', [at('10:00:00'), null]],
  ['started_at,timestamp', `${at('10:00:00')},39600`, ',39609', [at('21:00:00'), at('21:00:09')]],
  ['date,time', '2026-05-03,10:00:00', '2026-05-03,10:00:09', [at('10:00:00'), at('10:00:09')]],
  ['date,start_time', '2026-05-03,10:00', '2026-05-03,10:00', [at('10:00:00'), null]],
  ['started_at,offset', `${at('10:00:00')},0:01`, ',0:09', [at('10:00:01'), at('10:00:09')]],
])("%s with %s and %s is the call's time or each turn's", async (columns, first, second, times) => {
  const { turns } = await read(`call_id,speaker,text,${columns}\na,agent,Hi,${first}\na,caller,Yes,${second}`);
  expect(turns.map((turn) => turn[3])).toEqual(times);
});

test('an actor holds until a row names another', async () => {
  const { turns } = await read('call_id,speaker,text,Agent ID\na,agent,1,x\na,caller,2,\na,agent,3,y\na,caller,4,');
  expect(turns.map((turn) => turn[4])).toEqual(['x', 'x', 'y', 'y']);
});

test('a column of dates may show its own order', async () => {
  const sheet = 'call_id,speaker,text,date\na,agent,Hi,03/05/2026 10:00\n';
  expect((await read(sheet)).faults).toEqual([expect.stringContaining('--date-order')]);
  expect((await read(sheet, { dateOrder: 'dmy' })).turns[0][3]).toBe(at('10:00:00'));
  expect((await read(`${sheet}b,agent,Hi,13/05/2026`)).turns[0][3]).toBe(at('10:00:00'));
  expect((await read(`${sheet}b,agent,Hi,13/05/2026\nc,agent,Hi,05/13/2026`)).faults).toHaveLength(1);
});

test.each([
  ['a,2,Rep,Hi', /speaker: must be "agent".*--ai-speaker/],
  ['a,1,caller,Hi', /same turn_index/],
  ['a,,caller,Hi', /must be a whole number/],
  ['a,2,caller,Hi,,there', /more or fewer cells/],
])('the row %j rejects its call, at that row, and no other', async (row, message) => {
  const { faults, turns } = await read(`call_id,turn_index,speaker,text\na,1,agent,Hi\nb,1,agent,Hi\n${row}`);
  expect(faults).toEqual([expect.stringMatching(/^session\/a:4 /)]);
  expect(faults[0]).toMatch(message);
  expect(turns.map(([id]) => id)).toEqual(['b']);
});

test('rows that disagree about the path reject their call', async () => {
  const { faults, turns } = await read(
    'call_id,speaker,text,escalation_path_available\na,agent,Hi,1\na,caller,Hi,no\nb,agent,Hi,1\nb,caller,Hi,TRUE',
  );
  expect([faults, turns.length]).toEqual([[expect.stringMatching(/^session\/a:.*disagree/)], 2]);
});

test.each([
  [`${HEADER}a,agent,\nb,agent,`, /:1: the text column is empty/],
  ['id,speaker,text\n1,agent,Hi\n2,caller,Yes', /may number the rows/],
  ['speaker,text\nagent,Hi', /no conversation_id column/],
  [`${HEADER}a,agent,I am a\nreal person`, /:3: has 1 cells/],
  ['id,scenario_type\na,pilot', /a table of conversations needs exactly one table of turns/],
])('%j is refused whole', (body, message) => expect(read(body)).rejects.toThrow(message));

test('in a pair, a conversation with no turns is kept, and turns with no conversation are rejected', async () => {
  const files = {
    'conversations.csv': 'Call ID,Agent ID\na,x\nc,x\n',
    'turns.csv': SHEET,
    'prices.csv': 'id,date\n1,2026-05-03\n',
  };
  const { drafts, faults, skipped } = await inFolder(files, imported);
  expect(drafts.map(({ stream, identity }) => `${stream} ${identity}`).slice(0, 3)).toEqual([
    'session/a turn-1',
    'session/a turn-2',
    'session/c no-speech',
  ]);
  expect([faults, skipped.length]).toEqual([['the conversation_id is not in the table of conversations'], 1]);
});

test('the tables of a pair may write a number differently, and an empty one holds back the other', async () => {
  const turns = `${HEADER}101.0,agent,Hi`;
  const { drafts } = await inFolder({ 'conversations.csv': 'id,actor_id\n101,x', 'turns.csv': turns }, imported);
  expect(drafts).toMatchObject([{ stream: 'session/101', identity: 'turn-1' }]);
  expect((await inFolder({ 'conversations.csv': '', 'turns.csv': turns }, imported)).drafts).toEqual([]);
});

test('a table of trials that holds their messages is no sheet of calls', async () => {
  const { traces, faults } = await read('id,task_id,role,content,reward\n1,a,user,Hi,1\n1,b,user,Hi,0');
  expect([traces, faults]).toEqual([[], [expect.stringContaining('column=task=')]]);
});
