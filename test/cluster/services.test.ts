import { aRun, aTurn } from '../../libs/domain/campaigns/test/builders.js';
import { lagOf, until, untilCaughtUp, untilReady, useCluster } from '../support/cluster.js';

const { newStore, serve } = useCluster();

test('three services start at once on an empty database, work together, and exit 0 on SIGTERM', async () => {
  const store = await newStore();
  // Leaving the group is part of a clean exit: with a session this long, the next projector would otherwise time out.
  const env = { KAFKA_SESSION_TIMEOUT_MS: '600000' };
  const services = await Promise.all(['ingest', 'projector', 'api'].map((only) => serve(store, { only, env })));
  const [ingest, projector, api] = services;
  await Promise.all(services.map(untilReady));
  expect(await ingest.send(aRun())).toMatchObject({ accepted: 3 });
  expect((await api.ask('{ runs { nodes { index } } }')).runs.nodes).toEqual([{ index: 1 }]);
  expect((await api.ask('{ conflicts { nodes { id } } }')).conflicts.nodes).toEqual([]);
  expect((await api.post('/v1/evidence', aRun())).status).toBe(404);

  expect((await projector.stop()).code).toBe(0);
  await serve(store, { only: 'projector', env });
  expect(await ingest.send(aRun({ run_index: 2 }))).toMatchObject({ accepted: 3 });
  for (const service of [ingest, api]) expect((await service.stop()).code).toBe(0);
});

test('without projectors, writes get 202, lag shows, and then bulk writes are pushed back', async () => {
  const store = await newStore();
  await (await serve(store)).stop();
  const env = { PROBATIVE_MAX_LAG: '2', PROBATIVE_WAIT_TIMEOUT_MS: '200' };
  const server = await serve(store, { only: 'ingest,api', env });
  const unknown = { accepted: null, duplicates: null, conflicts: null, rejected: 0 };
  expect(await server.post('/v1/evidence', aTurn({ run_index: 5 }))).toMatchObject({ status: 202, body: unknown });
  expect(await server.post('/v1/evidence?wait=true', aRun())).toMatchObject({ status: 202, body: unknown });
  const lag = await lagOf(server);
  expect([lag.events, lag.byShard.filter(Boolean), lag.byShard.length]).toEqual([4, [4], 8]);

  let reply;
  await until(async () => (reply = await server.post('/v1/evidence', aRun())).status !== 202);
  expect([reply.status, reply.headers.get('retry-after')]).toEqual([503, '1']);
  expect(reply.body.detail).toMatch(/\d+ events behind, over the limit of 2/);

  await serve(store, { only: 'projector' });
  await untilCaughtUp(server);
  await until(async () => (await server.post('/v1/evidence?wait=true', aRun())).body.duplicates === 3);
});
