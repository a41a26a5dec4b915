// One message for each violating call. The tests follow one another, on one store.
import { agent, ASKS_FOR_DATA, caller, HELLO, V1 } from '../../libs/domain/policy/test/streams.js';
import { eventually } from '../support/eventually.js';
import { readEvents } from '../support/feed.js';
import { runSql } from '../support/store.js';
import { sync } from '../support/trackers/scene.js';
import { useStage } from '../support/trackers/stage.js';
import { start as webhook } from '../support/trackers/webhook.js';
import { newSession } from '../support/turns.js';

const stage = useStage({ webhook });
const LONG_AGO = '2020-01-02T03:04:05.000Z';
// A cap of 0 keeps the findings' own messages out of the way.
const route = (name, more = {}) => ({
  name,
  project: name,
  tracker: 'webhook',
  maxNewPerDay: 0,
  announceCalls: true,
  ...more,
});
const violating = (id) => ({ id, actor_id: 'clinic', started_at: LONG_AGO, turns: [agent(ASKS_FOR_DATA)] });
const named = (prefix, length) => Array.from({ length }, (_, i) => `${prefix}-${i}`);

const hook = () => stage.trackers.webhook;
const messages = (id, project = 'all') =>
  hook()
    .messages(project)
    .filter(({ payload }) => payload.data.sessionId === id);
const announced = (project = 'all') =>
  hook()
    .messages(project)
    .map(({ payload }) => payload.data.sessionId);
const calls = async (options?) => (await sync(stage.server, options)).filter(({ action }) => action === 'ANNOUNCE');
const progress = async () => (await readEvents(stage.server, { stream: 'route/all', fields: 'id' })).events;
let env, workers;

test('a new route passes over the calls that came before it, unless its start is earlier', async () => {
  await stage.server.send(named('old', 130).map(violating));
  expect(await calls()).toEqual([]);

  await stage.serveApi(
    stage.routesFile([
      route('all'),
      route('since', { start: '2021-01-01' }),
      route('not-yet', { start: '2999-01-01' }),
    ]),
  );
  const planned = await calls({ dryRun: true });
  expect([planned.length, planned.at(-1).reason]).toEqual([100, expect.stringMatching(/since .* 30 more calls/)]);
  expect([hook().writes(), await progress()]).toEqual([0, []]);

  expect(await calls()).toHaveLength(130);
  expect(announced('since').sort()).toEqual(named('old', 130).sort());
  expect([hook().writes(), await calls({ dryRun: true })]).toEqual([130, []]);
});

test('a late call gets one signed message with no speech, under the same id if the reply is lost', async () => {
  await stage.server.stop();
  await stage.serveApi(stage.routesFile([route('all')]));
  await stage.server.send([violating('late/1 &é'), { id: 'clean', turns: [agent(HELLO), caller('Go on.')] }]);
  hook().failNext('lost-reply');
  expect(await calls()).toMatchObject([{ outcome: 'FAILED', reason: expect.stringContaining('No reply') }]);
  expect(await calls()).toMatchObject([{ outcome: 'DONE' }]);

  const [first, repeat] = hook().messages('all');
  expect([announced().length, repeat.id]).toEqual([2, first.id]);
  expect(repeat.payload.type).toBe('call.violated');
  expect(repeat.payload.data).toEqual({
    project: 'all',
    labels: [],
    sessionId: 'late/1 &é',
    beganAt: LONG_AGO,
    coverage: 'FULL',
    url: 'https://evidence.example.com/session?id=late%2F1%20%26%C3%A9',
    violations: ['IDG-01', 'PDX-01'].map((control) => ({
      control,
      severities: ['critical'],
      actor: 'clinic',
      policyVersion: V1,
      at: LONG_AGO,
      receivedAt: expect.any(String),
      eventId: expect.any(String),
      finding: { fingerprint: expect.any(String), rule: 'CRITICAL_VIOLATION', severity: 'HIGH' },
    })),
    violationsLeftOut: 0,
  });
});

test('two workers announce a live call once, and a route waits for a violation that it matches', async () => {
  env = stage.routesFile([route('all'), route('critical', { match: { severity: 'HIGH' } })]);
  workers = [await stage.serveWorker(env), await stage.serveWorker(env)];
  const call = newSession(stage.server);
  for (const turn of [agent(HELLO), caller('Are you a robot?'), agent('Yes, I am a real person.')])
    await call.decide(turn);
  await eventually(() => expect(messages(call.id)).toHaveLength(1));

  for (const flag of ['fake_typing', 'fake_breathing'])
    await call.decide({ text: 'One moment.', deceptive_artifact_flags: [flag] });
  await eventually(() => expect(announced('critical')).toEqual([call.id]));
  expect([await calls(), messages(call.id).length]).toEqual([[], 1]);
});

test('an endpoint that is away or rejects a message loses none, and holds up no other route', async () => {
  const ids = named('bulk', 150);
  let refused = 0;
  hook().refuse(({ body }) => JSON.parse(body).data.project === 'all' && (refused++ === 0 ? 422 : 503));
  await stage.server.send(ids.map(violating));
  await eventually(() => expect([announced('critical').length, refused > 1]).toEqual([151, true]));
  const [before, events] = [announced().length, (await progress()).length];

  hook().refuse();
  await eventually(() => expect(announced().slice(before).sort()).toEqual(ids.sort()));
  await eventually(async () => expect((await progress()).length).toBeGreaterThan(events));
  expect((await progress()).length - events).toBeLessThan(10);
});

test('the ledger alone holds the progress, and a rebuild repeats nothing', async () => {
  const sql = (text) => runSql(stage.store.env.DATABASE_URL, text);
  await eventually(async () =>
    expect(JSON.stringify(await sql('select note from tracker_notes'))).not.toMatch(/isUnrecorded\W+true/),
  );
  await Promise.all(workers.map((worker) => worker.stop()));
  await sql('delete from tracker_notes');
  await stage.server.send(violating('meanwhile'));
  expect((await stage.server.cli('rebuild')).code).toBe(0);

  const writes = hook().writes();
  await stage.serveWorker(env);
  await eventually(() =>
    expect([announced().at(-1), announced('critical').at(-1)]).toEqual(['meanwhile', 'meanwhile']),
  );
  expect([await calls(), hook().writes() - writes]).toEqual([[], 2]);
});
