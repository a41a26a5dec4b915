import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
