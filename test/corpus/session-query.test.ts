import { join } from 'node:path';
import { startServer } from '../support/server.js';
import { CAMPAIGNS, queryText } from './expected.js';

let server;
beforeAll(async () => {
  server = await startServer({ mode: 'postgres' });
  expect(await server.cli('import', join(CAMPAIGNS, '../policy/vendors'))).toMatchObject({ code: 0 });
});
afterAll(() => server.stop());

const ask = (id, policyVersion = undefined) => server.ask(queryText('session'), { id, policyVersion });

test.each([
  ['CA123456789', 2, []],
  ['CA999888777', 3, ['IDG-01', 'PDX-01']],
  ['call_vapi_compliant_001', 4, []],
  ['call_vapi_noncompliant_001', 3, ['IDG-01', 'PDX-01']],
])('the session query answers for the vendor call %s', async (id, turnCount, controls) => {
  const { session, replay } = await ask(id);
  expect(session).toMatchObject({ id, turnCount, policyVersions: ['nhid-clinical-v1.3-r2'] });
  expect([...new Set(session.violations.map(({ control }) => control))].sort()).toEqual(controls);
  expect(replay.status).toBe('MATCH');
});

test('another version is a mismatch', async () => {
  expect((await ask('CA123456789', 'nhid-clinical-v1.2')).replay.status).toBe('VERSION_MISMATCH');
});
