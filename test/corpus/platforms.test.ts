import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/server.js';
import { CASES } from './expected.js';

const FOLDER = join(CASES, 'platforms');
const expected = Object.entries(JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8')));

let server;
beforeAll(async () => {
  server = await startServer();
  const { code, stdout } = await server.cli('import', FOLDER, '--ai-speaker', 'CUSTOMER', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { rejected: 0, finishedCalls: { calls: expected.length } }]);
});
afterAll(() => server.stop());

test.each(expected)(
  '%s gives its session, start and controls, and the same by webhook',
  async (file, { session: id, startedAt, controls }) => {
    const { session } = await server.ask('query ($id: ID!) { session(id: $id) { startedAt violations { control } } }', {
      id,
    });
    expect(session.startedAt).toBe(startedAt);
    expect([...new Set(session.violations.map(({ control }) => control))].sort()).toEqual(controls.toSorted());

    const [platform] = file.split('/');
    const query = platform === 'connect' ? '&ai_speaker=CUSTOMER' : '';
    const { body } = await server.post(`/v1/calls/${platform}?wait=true${query}`, readFileSync(join(FOLDER, file)));
    expect(body).toMatchObject({ accepted: 0, conflicts: 0, rejected: 0, finishedCalls: { calls: 1 } });
  },
);
