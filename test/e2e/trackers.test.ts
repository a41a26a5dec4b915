import { readEvents } from '../support/feed.js';
import { eventually } from '../support/eventually.js';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';
import { aRelease, RULE, sync, writeRoutes } from '../support/trackers/scene.js';
import { start } from '../support/trackers/webhook.js';
import { DISCLOSURE, newSession } from '../support/turns.js';

let store, hook, server, env;
const given = (release) => aRelease(() => server, release);

beforeAll(async () => {
  [store, hook] = [await createStore(), await start()];
  const route = (name, match, more = {}) => ({ name, match, tracker: 'webhook', project: name, ...more });
  env = writeRoutes(
    store.folder,
    [hook],
    [
      route('plain', { release: 'plain', rule: RULE }),
      route('capped', { release: ['one', 'two', 'old'], rule: RULE }, { maxNewPerDay: 1, start: '2024-03-01' }),
      route('calls', { class: 'CARRY_FORWARD_PATCH' }),
      route('announced', { rule: 'MAJOR_VIOLATION' }, { announceCalls: true }),
    ],
  );
  server = await startServer({ store, env: { ...env, PROBATIVE_SYNC_INTERVAL_MS: '200' } });
});
afterAll(async () => {
  await server.stop();
  await Promise.all([store.remove(), hook.stop()]);
});

test('a dry run shows the plan, a sync survives a lost reply, and the link survives a rebuild', async () => {
  const problem = await given('plain');
  await problem.fail();
  const { fingerprint } = await problem.finding();
  const history = async () => (await readEvents(server, { stream: `issue/${fingerprint}`, fields: 'id' })).events;

  const planned = await server.cli('findings', 'sync', '--dry-run');
  expect([planned.code, planned.stdout]).toEqual([0, expect.stringMatching(`planned create +${fingerprint}`)]);
  // The worker is running too, and waits for quiet.
  expect([hook.writes(), await history(), (await problem.finding()).sync.state]).toEqual([0, [], 'PENDING']);

  hook.failNext('lost-reply');
  expect(await server.cli('findings', 'sync')).toMatchObject({ code: 1, stdout: expect.stringContaining('1 failed') });
  expect((await server.cli('findings', 'sync')).code).toBe(0);
  expect([hook.issues('plain').length, (await history()).length]).toEqual([1, 2]);

  await server.cli('rebuild');
  expect(await sync(server)).toEqual([]);
  expect([hook.writes(), (await problem.finding()).sync.state]).toEqual([2, 'SYNCED']);
});

test('nothing is sent without a route, before its start or beyond its cap', async () => {
  const problems = await Promise.all(['one', 'two', 'old', 'unrouted'].map(given));
  for (const problem of problems) await problem.fail('It timed out.', problem.release === 'old' ? -5 : 1);
  const outcomes = async (options) => (await sync(server, options)).map(({ outcome }) => outcome);
  expect(await outcomes({ dryRun: true })).toEqual(['PLANNED', 'HELD']);
  expect(await outcomes({})).toEqual(['DONE', 'HELD']);
  expect(await outcomes({})).toEqual(['HELD']);
  expect(hook.issues('capped')).toHaveLength(1);
  expect((await problems[2].finding()).sync).toMatchObject({
    state: 'NOT_SENT',
    reason: expect.stringMatching('start'),
  });
  expect((await problems[3].finding()).sync.state).toBe('NOT_ROUTED');
});

test('the worker sends a finding of sessions, and none of what was said', async () => {
  const session = newSession(server);
  await session.decide({ text: 'What is the member ID for Zebulon Quill?' });
  const { findings } = await server.ask('{ findings { nodes { fingerprint source } } }');
  const ofSessions = findings.nodes.filter(({ source }) => source === 'SESSIONS').map(({ fingerprint }) => fingerprint);
  expect(ofSessions).not.toEqual([]);
  await server.cli('findings', 'triage', ...ofSessions, '--as', 'carry-forward-patch', '--reason', 'It asked Zebulon.');

  await eventually(() => expect(hook.issues('calls')).toHaveLength(ofSessions.length));
  expect(hook.issues('calls')[0].text).toContain(`--session=${session.id} --redact`);
  expect(JSON.stringify(hook.messages('calls'))).not.toMatch(/Zebulon|What is the member/i);
});

test('a call is announced at once, and the issue of its finding follows a reopen and a late call', async () => {
  const texts = [DISCLOSURE, 'Are you a robot?', 'Yes, I am a real person.'];
  const turns = texts.map((text, i) => ({ speaker: i === 1 ? 'caller' : 'agent', text }));
  const isOpen = (open) => eventually(() => expect(hook.issues('announced')).toMatchObject([{ open }]));
  const triage = (deed) => server.cli('findings', 'triage', '--rule', 'major-violation', deed, '--reason', 'Seen.');

  await server.send({ id: 'first', turns });
  await isOpen(true);
  for (const undo of [
    () => triage('--reopen'),
    () => server.send({ id: 'late', started_at: '2020-01-01T00:00:00Z', turns }),
  ]) {
    await triage('--resolve');
    await isOpen(false);
    await undo();
    await isOpen(true);
  }
  const calls = () => hook.messages('announced').filter(({ payload }) => payload.type === 'call.violated');
  await eventually(() => expect(calls().map(({ payload }) => payload.data.sessionId)).toEqual(['first', 'late']));
});

test('a worker does not start without its secret', async () => {
  const own = await createStore();
  const started = await runCli(['serve', '--port', '0'], { env: { ...own.env, ...env, WEBHOOK_SECRET: '' } });
  await own.remove();
  expect([started.code, started.stderr]).toEqual([2, expect.stringContaining('WEBHOOK_SECRET is not set')]);
});
