import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { startServer } from '../support/server.js';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

test('a rejected call is reported at the row that holds its bad cell', async () => {
  const [calls, turns] = ['conversations.csv', 'turns.csv'].map((name) => join(server.store.folder, name));
  writeFileSync(calls, 'id,started_at\na,2026-10-01T09:30:00Z\nb,10/2/2026 9:30\nc,2026-10-03T09:30:00Z\n');
  writeFileSync(
    turns,
    'conversation_id,turn_index,speaker,text\na,1,agent,Hi\na,2,Rep,Hi\nb,1,agent,Hi\nc,1,agent,Hi\n',
  );
  const { code, stdout } = await server.cli('import', calls, turns);
  expect(stdout).toContain(`${turns}:3: rejected at $.turns[1].speaker`);
  expect(stdout).toContain(`${calls}:3: rejected at $.started_at`);
  expect(stdout).toContain('1 event accepted');
  expect(code).toBe(1);
});

const sheet = (id) =>
  `Call ID,Speaker,Message,Start Time\n${id},Ava,What is the member ID?,03/05/2026 10:00\n,Rep,Who is this?,\n`;
const FLAGS = ['--ai-speaker', 'Ava', '--date-order', 'dmy'];

test('one sheet is read by every way in, with what its sender says of it', async () => {
  const file = join(server.store.folder, 'sheet.csv.gz');
  writeFileSync(file, gzipSync(sheet('file')));
  const form = new FormData();
  form.set('a', new Blob([sheet('form')]), 'calls.csv');
  await server.cli('import', file, ...FLAGS);
  await server.send(sheet('body'), 'ai_speaker=Ava&date_order=dmy');
  await fetch(`${server.url}/v1/evidence?wait=true&ai_speaker=Ava&date_order=dmy`, { method: 'POST', body: form });
  for (const id of ['file', 'body', 'form']) {
    const { session } = await server.ask('query ($id: ID!) { session(id: $id) { startedAt turnCount } }', { id });
    expect(session).toEqual({ startedAt: '2026-05-03T10:00:00.000Z', turnCount: 2 });
  }
  expect((await server.cli('evaluate', file, '--no-record', '--calls', ...FLAGS)).stdout).toContain(
    'file: IDG-01, PDX-01',
  );
});
