import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/server.js';
import { CASES } from './expected.js';

const cases = Object.entries(JSON.parse(readFileSync(join(CASES, 'expected.json'), 'utf8')))
  .filter(([name]) => name.startsWith('calls/'))
  .map(([name, expected]) => ({ name, ...expected }));

let server;
beforeAll(async () => {
  server = await startServer();
  expect(await server.cli('import', join(CASES, 'calls'))).toMatchObject({ code: 0 });
});
afterAll(() => server.stop());

test.each(cases)('$name: $what', async ({ session: id, controls, also = {} }) => {
  const fields = Object.keys(also).join(' ');
  const { session } = await server.ask(`query ($id: ID!) { session(id: $id) { ${fields} violations { control } } }`, {
    id,
  });
  expect([...new Set(session.violations.map(({ control }) => control))].sort()).toEqual(controls);
  expect(session).toMatchObject(also);
});
