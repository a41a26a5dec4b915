import { join } from 'node:path';
import { aRun } from '../../libs/domain/campaigns/test/builders.js';
import { answersOf, produce, sendMixedEvidence, untilCaughtUp, useCluster } from '../support/cluster.js';
import { postgresTool } from '../support/speech.js';

const { newStore, serve } = useCluster();

test('an empty database refills from the topic, with the same answers and roots', async () => {
  const store = await newStore();
  const first = await serve(store);
  await sendMixedEvidence(first);
  await produce(store, [{ partition: 3, value: 'garbage' }]);
  await untilCaughtUp(first);
  const before = await answersOf(first);
  expect(before.events.nodes.map(({ stream }) => stream)).toContain('rejections/3');
  await first.stop();

  const { DATABASE_URL } = (await newStore('postgres')).env;
  const env = { DATABASE_URL, PROBATIVE_SHARDS: '3', PROBATIVE_ORIGIN: 'ignored' };
  const api = await serve(store, { only: 'api', env: { ...env, PROBATIVE_READ_WAIT_MS: '100' } });
  await expect(api.ask('{ releases { nodes { id } } }')).rejects.toThrow('being refilled');
  await api.stop();

  const second = await serve(store, { env });
  await untilCaughtUp(second);
  expect(await answersOf(second)).toEqual(before);
});

test('a restored backup catches up', async () => {
  const store = await newStore();
  const first = await serve(store);
  await first.send(aRun({ run_index: 2 }));
  const backup = join(store.folder, 'backup');
  postgresTool('pg_dump', '--format=custom', `--file=${backup}`, store.env.DATABASE_URL);
  await sendMixedEvidence(first);
  const before = await answersOf(first);
  await first.stop();

  const { DATABASE_URL } = (await newStore('postgres')).env;
  postgresTool('pg_restore', '--exit-on-error', `--dbname=${DATABASE_URL}`, backup);
  const api = await serve(store, { only: 'api', env: { DATABASE_URL } });
  expect((await answersOf(api)).campaigns.nodes).toHaveLength(1);
  await serve(store, { only: 'projector', env: { DATABASE_URL } });
  await untilCaughtUp(api);
  expect(await answersOf(api)).toEqual(before);
});
