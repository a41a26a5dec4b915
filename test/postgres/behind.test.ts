import pg from 'pg';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';
import { metricsOf } from '../support/telemetry.js';

test('while the projections cannot move, writes go on, and no figure or gate is given', async () => {
  const env = { PROBATIVE_READ_WAIT_MS: '200', PROBATIVE_DECISION_TIMEOUT_MS: '30000' };
  const server = await startServer({ args: ['--demo'], env });
  const blocker = new pg.Client(server.store.env.DATABASE_URL);
  await blocker.connect();
  try {
    const behind = async () => (await metricsOf(server))['probative_read_model_behind_events{model="sessions"}'];
    await server.cli('query', '{ sessions { nodes { id } } }');
    expect(await behind()).toBe(0);
    await blocker.query('begin; lock table projection_cursors in exclusive mode');
    const turn = { session_id: 'live', request_id: 'r1', speaker: 'caller', text: 'Hello?' };
    expect((await server.post('/v1/decisions', turn)).status).toBe(200);
    expect((await server.ask('{ events(stream: "session/live") { nodes { id } } }')).events.nodes).toHaveLength(1);

    const { body, headers } = await server.post('/graphql', {
      query: '{ release(id: "synthetic-v1") { gate { open } } }',
    });
    expect(body).toMatchObject({ data: { release: null }, errors: [{ extensions: { code: 'BEHIND' } }] });
    expect(headers.get('retry-after')).toBe('1');
    expect(await behind()).toBe(1);

    const asked = server.cli('query', '{ session(id: "live") { turnCount } }');
    await blocker.query('commit');
    expect(await asked).toMatchObject({ code: 0, stdout: expect.stringMatching(/"turnCount": ?1/) });
  } finally {
    await blocker.end();
    await server.stop();
  }
});

test('a read of speech that is not yet projected holds up only the list of reads', async () => {
  const server = await startServer({ env: { PROBATIVE_READ_WAIT_MS: '200' } });
  const blocker = new pg.Client(server.store.env.DATABASE_URL);
  await blocker.connect();
  try {
    await server.send({ id: 'c', turns: [{ speaker: 'agent', text: 'Hello.' }] });
    const [speech, reads] = ['turns { nodes { text { value } } }', 'reads { nodes { route } }'].map(
      (field) => `{ session(id: "c") { ${field} } }`,
    );
    await server.cli('query', reads);
    await blocker.query('begin; lock table projection_cursors in exclusive mode');
    expect(await server.ask(speech)).toEqual(await server.ask(speech));
    await expect(server.ask(reads)).rejects.toThrow('BEHIND');
    await blocker.query('commit');
    await eventually(async () => expect((await server.ask(reads)).session.reads.nodes).toHaveLength(2));
  } finally {
    await blocker.end();
    await server.stop();
  }
});
