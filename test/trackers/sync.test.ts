// One suite for every tracker, through real servers on PostgreSQL. Gitea is real; the others are fakes on loopback.
import { setTimeout as sleep } from 'node:timers/promises';
import MarkdownIt from 'markdown-it';
import { TRACKER_KINDS } from '../../libs/trackers/src/kinds.js';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';
import { createStore, runSql } from '../support/store.js';
import { start as gitea } from '../support/trackers/gitea.js';
import { start as github } from '../support/trackers/github.js';
import { start as jira } from '../support/trackers/jira.js';
import { aRelease, RULE, sync, writeRoutes } from '../support/trackers/scene.js';
import { start as webhook } from '../support/trackers/webhook.js';

/** Every kind of tracker needs a harness here. */
const STARTS = { github, gitea, jira, webhook };
const KINDS = Object.keys(TRACKER_KINDS);
const RELEASES_EACH = 30;

const trackers = {};
const servers = [];
let store, routes, env, server;

async function serve(only, more = {}) {
  servers.push(await startServer({ store, args: ['--only', only], env: { ...env, ...more } }));
  return servers.at(-1);
}
const serveApi = async (more = {}) => (server = await serve('ingest,api', more));
const serveWorker = (more = {}) => serve('findings', { PROBATIVE_SYNC_QUIET_MS: '0', ...more });

async function startTracker(kind) {
  expect(Object.keys(STARTS)).toContain(kind);
  const harness = (trackers[kind] = await STARTS[kind]());
  const [project, harnessProject] = [await harness.newProject(), await harness.newProject()];
  const release = Array.from({ length: RELEASES_EACH }, (_, i) => `${kind}${i}`);
  Object.assign(harness, { project, harnessProject, parent: await harness.newParent(project), unused: [...release] });
  const route = { tracker: kind, labels: ['probative'], maxNewPerDay: 100 };
  const match = { release, rule: RULE };
  return [
    { ...route, name: `${kind}-harness`, match: { ...match, class: 'HARNESS_DEFECT' }, project: harnessProject },
    { ...route, name: kind, match, project, parent: harness.parent },
  ];
}

beforeAll(async () => {
  routes = (await Promise.all(KINDS.map(startTracker))).flat();
});
afterAll(() => Promise.all(Object.values(trackers).map((tracker) => tracker.stop())));

/** A sync reads every issue back, so a group of tests is quicker without the issues of the others. */
function withOwnStore() {
  beforeAll(async () => {
    store = await createStore('postgres');
    env = {
      ...writeRoutes(store.folder, Object.values(trackers), routes),
      PROBATIVE_SYNC_INTERVAL_MS: '300',
      PROBATIVE_PUBLIC_URL: 'https://evidence.example.com',
      PROBATIVE_LOG_LEVEL: 'debug',
    };
    await serveApi();
  });
  afterAll(async () => {
    await Promise.all(servers.splice(0).map((each) => each.stop()));
    await store.remove();
  });
}

/** A new finding that is routed to the tracker. */
async function aProblem(kind, reason?) {
  const tracker = trackers[kind];
  const release = await aRelease(() => server, tracker.unused.shift());
  const campaign = await release.fail(reason);
  const issues = async (project = tracker.project) => release.among(await tracker.issues(project));
  async function issue() {
    const all = await issues();
    expect(all).toHaveLength(1);
    return all[0];
  }
  const person = async (deed, ...rest) => tracker.person[deed](tracker.project, (await issue()).key, ...rest);
  return { ...release, campaign, issues, issue, person };
}

const synced = async () => (await sync(server)).map(({ outcome, action }) => `${outcome} ${action}`);
/** A forge gives the time of closing in whole seconds. */
const nextSecond = () => sleep(1010 - (Date.now() % 1000));
const allWrites = () => KINDS.map((kind) => trackers[kind].writes());

async function expectNoWrite() {
  const before = allWrites();
  expect((await sync(server)).filter(({ outcome }) => outcome !== 'DONE')).toEqual([]);
  expect(allWrites()).toEqual(before);
}

describe.each(KINDS)('%s', (kind) => {
  withOwnStore();

  test('an issue is created, updated, closed and reopened, and a second sync sends no write', async () => {
    const problem = await aProblem(kind);
    const { fingerprint } = await problem.finding();
    expect(await synced()).toEqual(['DONE CREATE']);
    const made = await problem.issue();
    expect(made).toMatchObject({ open: true, labels: ['probative'], parent: trackers[kind].parent });
    for (const words of ['It timed out', '2024-03-01', `probative export --campaign=${problem.campaign}`])
      expect(made.text).toContain(words);
    expect((await problem.finding()).sync).toMatchObject({ state: 'SYNCED', tracker: kind, key: made.key, open: true });
    expect(made.text).toContain(`probative findings show ${fingerprint}`);
    await expectNoWrite();

    await problem.fail('It was refused.');
    expect(await synced()).toEqual(['DONE UPDATE']);
    expect((await problem.issue()).text).toContain('It was refused');
    await expectNoWrite();

    for (let again = 0; again < 2; again++) {
      await problem.pass();
      expect(await synced()).toEqual(['DONE CLOSE']);
      expect((await problem.issue()).open).toBe(false);
      await expectNoWrite();

      await problem.fail();
      expect(await synced()).toEqual(['DONE REOPEN']);
      expect(await problem.issue()).toMatchObject({ open: true, text: expect.stringContaining('REGRESSED') });
    }
    await expectNoWrite();
  });

  test.each(['lost-reply', '500', '500-after-write'])('a create that meets %s ends with one issue', async (fault) => {
    const problem = await aProblem(kind);
    trackers[kind].failNext(fault);
    expect(await synced()).toEqual(['FAILED CREATE']);
    expect((await problem.finding()).sync).toMatchObject({ state: 'FAILING', lastError: expect.any(String) });
    await eventually(async () => expect(await synced()).not.toContain('FAILED CREATE'));
    const { key, parent } = await problem.issue();
    expect(parent).toBe(trackers[kind].parent);
    expect((await problem.finding()).sync).toMatchObject({ state: 'SYNCED', key, lastError: null });
  });

  test('a rate limit is waited out, and ends with one issue', async () => {
    const problem = await aProblem(kind);
    trackers[kind].failNext('rate-limit');
    const began = Date.now();
    expect(await synced()).toEqual(['DONE CREATE']);
    expect(Date.now() - began).toBeGreaterThanOrEqual(1000);
    await problem.issue();
  });

  test("a close whose reply is lost is not taken for a person's", async () => {
    const problem = await aProblem(kind);
    await synced();
    await problem.triage('WONT_FIX');
    trackers[kind].failNext('lost-reply');
    expect(await synced()).toEqual(['FAILED CLOSE']);
    await synced();
    expect((await problem.finding()).sync).toMatchObject({ state: 'SYNCED', open: false, closedByPerson: false });
    await problem.fail();
    await expectNoWrite();
    expect((await problem.issue()).open).toBe(false);
  });

  test('an issue follows triage to another project and back, and only one is ever open', async () => {
    const problem = await aProblem(kind);
    const states = async () =>
      [await problem.issues(), await problem.issues(trackers[kind].harnessProject)].map((all) =>
        all.map(({ open }) => open),
      );
    await synced();
    await problem.triage('HARNESS_DEFECT');
    expect(await synced()).toEqual(['DONE MOVE', 'DONE CREATE']);
    expect(await states()).toEqual([[false], [true]]);
    await problem.triage('CARRY_FORWARD_PATCH');
    expect(await synced()).toEqual(['DONE MOVE', 'DONE REOPEN']);
    expect(await states()).toEqual([[true], [false]]);

    await server.ask(`mutation { retract(campaign: "${problem.campaign}", reason: "The wrong build.") { eventId } }`);
    expect(await synced()).toEqual(['DONE CLOSE']);
    expect(await problem.issue()).toMatchObject({ open: false, text: expect.stringContaining('retracted') });
  });

  test("a report's reason arrives as inert text", async () => {
    const reason = '@everyone see #1\n/close\n<img src=x onerror=alert(1)> ``` `code` [a](https://example.org)';
    const problem = await aProblem(kind, reason);
    await synced();
    const { text, open } = await problem.issue();
    expect(open).toBe(true);
    for (const words of ['everyone', '/close', 'onerror=alert(1)']) expect(text).toContain(words);
    // Jira's text nodes and a webhook's JSON strings have no markup. On a forge, only code is inert.
    if (['jira', 'webhook'].includes(kind)) return expect(text).toContain('<img src=x onerror=alert(1)> ``` `code`');
    const outsideCode = new MarkdownIt({ html: true }).render(text).replace(/<code[^>]*>[^<]*<\/code>/g, '');
    expect(outsideCode).not.toMatch(/@everyone|#1\b|\/close|<img|example\.org/);
  });

  // A webhook cannot be read back.
  if (kind === 'webhook') return;

  test("people's text and labels stay, their close holds until a newer occurrence, and their reopening holds", async () => {
    const problem = await aProblem(kind);
    await synced();
    await problem.person('addLabel', 'mine');
    await problem.person('appendText', 'A note of mine');
    await problem.person('close');
    await problem.fail('An old campaign, imported late.', -5);
    await expectNoWrite();
    expect((await problem.finding()).sync).toMatchObject({ state: 'SYNCED', open: false, closedByPerson: true });

    await problem.fail();
    expect(await synced()).toEqual(['DONE REOPEN']);
    const issue = await problem.issue();
    expect([issue.open, issue.labels.sort()]).toEqual([true, ['mine', 'probative']]);
    expect(issue.text).toContain('A note of mine');

    await problem.pass();
    await synced();
    await problem.person('reopen');
    await expectNoWrite();
    await expectNoWrite();
    expect((await problem.issue()).open).toBe(true);
  });

  test("a person's close answers what came before it, also after a reopening whose reply was lost", async () => {
    const problem = await aProblem(kind);
    await synced();
    await problem.fail('Not yet in the issue.');
    await nextSecond();
    await problem.person('close');
    await expectNoWrite();

    await problem.fail();
    trackers[kind].failNext('lost-reply');
    // The round stops there, so the findings that it did not reach fail too.
    expect((await synced()).filter((step) => step !== 'FAILED NONE')).toEqual(['FAILED REOPEN']);
    expect((await problem.issue()).open).toBe(true);
    await nextSecond();
    await problem.person('close');
    await expectNoWrite();
    expect((await problem.finding()).sync).toMatchObject({ state: 'SYNCED', open: false, closedByPerson: true });
  });

  test('a deleted issue is made again only for a newer occurrence', async () => {
    const problem = await aProblem(kind);
    await synced();
    await problem.person('remove');
    await expectNoWrite();
    await problem.fail();
    expect(await synced()).toEqual(['DONE CREATE']);
    await problem.issue();
  });
});

describe('every tracker at once', () => {
  withOwnStore();
  const inEach = (make) => Promise.all(KINDS.map((kind) => make(kind)));
  const untilSynced = (problems) =>
    eventually(async () => {
      for (const problem of problems) expect((await problem.finding()).sync.state).toBe('SYNCED');
    });

  test('a server that is killed between the create and its link leaves one issue', async () => {
    const problems = await inEach(aProblem);
    const holds = KINDS.map((kind) => trackers[kind].holdNextCreate());
    const doomed = sync(server).catch(() => 'cut off');
    await Promise.all(holds.map(({ arrived }) => arrived));
    await server.stop('SIGKILL');
    expect(await doomed).toBe('cut off');
    for (const { release } of holds) release();

    await serveApi();
    await eventually(async () => expect(await synced()).not.toContain('FAILED CREATE'));
    await untilSynced(problems);
    for (const problem of problems) await problem.issue();
  });

  test('two workers and a manual sync make one issue each, also after a lost reply', async () => {
    const workers = await Promise.all([serveWorker(), serveWorker()]);
    for (const kind of KINDS) trackers[kind].failNext('lost-reply');
    const problems = (await Promise.all([1, 2, 3].map(() => inEach(aProblem)))).flat();
    await sync(server);
    await untilSynced(problems);
    await Promise.all(workers.map((worker) => worker.stop()));
    for (const problem of problems) await problem.issue();
    await expectNoWrite();
  });

  test('a tracker that hangs holds up neither the others nor shutdown', async () => {
    // With this time limit, a test that waited for the tracker would run into its own.
    const patient = writeRoutes(store.folder, Object.values(trackers), routes, { timeoutMs: 3_600_000 });
    const hold = trackers.github.holdNextCreate();
    const stuck = await aProblem('github');
    const worker = await serveWorker(patient);
    await hold.arrived;
    await untilSynced([await aProblem('gitea'), await aProblem('webhook')]);
    expect((await stuck.finding()).sync.state).toBe('PENDING');
    expect((await worker.stop()).code).toBe(0);
    hold.release();
    await synced();
    await untilSynced([stuck]);
    await stuck.issue();
  });

  test('a create that went unanswered in a mistyped project is given up once the route is corrected', async () => {
    const { github } = trackers;
    const problem = await aProblem('github');
    const mistyped = {
      name: 'typo',
      match: { release: problem.release, rule: RULE },
      tracker: 'github',
      project: 'team/typo',
    };
    const good = server;
    await serveApi(writeRoutes(store.folder, Object.values(trackers), [mistyped, ...routes]));
    github.failNext('500');
    expect(await synced()).toContain('FAILED CREATE');
    expect(await synced()).toEqual(['FAILED CREATE']);
    server = good;
    await eventually(async () => expect(await synced()).toEqual(['DONE CREATE']));
    await problem.issue();
  });

  test('a refused token is reported and concludes nothing, and no token reaches logs, errors or tables', async () => {
    const wrong = `whsec_${Buffer.from('not the right secret, but long enough').toString('base64')}`;
    const problems = await inEach(aProblem);
    const good = server;
    await serveApi(Object.fromEntries(KINDS.map((kind) => [`${kind.toUpperCase()}_SECRET`, wrong])));
    const refused = await server.cli('findings', 'sync');
    expect([refused.code, refused.stdout]).toEqual([1, expect.not.stringMatching(/^done/m)]);
    for (const problem of problems) expect((await problem.finding()).sync.state).toBe('FAILING');

    const { rows } = await runSql(
      store.env.DATABASE_URL,
      `select convert_from(data, 'UTF8') || details as text from ledger_events union all select note from tracker_notes`,
    );
    const said = JSON.stringify([refused, rows, servers.map(({ output }) => output)]);
    expect(said).toContain('"Sync\\"');
    for (const secret of [wrong, 'private-path', ...KINDS.map((kind) => trackers[kind].secret)])
      expect(said).not.toContain(secret);

    server = good;
    expect(await synced()).toEqual(KINDS.map(() => 'DONE CREATE'));
    for (const problem of problems) await problem.issue();
  });
});

describe('a changed route', () => {
  withOwnStore();

  test('follows a moved issue, gets past a project that is gone, and concludes nothing from a refused token', async () => {
    const { github } = trackers;
    const [first, second, doomed] = [github.newProject(), github.newProject(), github.newProject()];
    const route = ({ release }, project) => ({
      name: release,
      match: { release, rule: RULE },
      tracker: 'github',
      project,
    });
    const [moved, lost] = [await aProblem('github'), await aProblem('github')];
    await serveApi(
      writeRoutes(store.folder, [github], [route(moved, first), route(lost, doomed), ...routes.slice(1, 2)]),
    );
    await synced();
    const unanswered = await aProblem('github');
    github.failNext('lost-reply');
    expect(await synced()).toContain('FAILED CREATE');
    github.person.transfer(first, (await moved.issues(first))[0].key, second);
    github.repository(doomed).isVisible = false;

    const all = [moved, lost, unanswered];
    const changed = writeRoutes(
      store.folder,
      [github],
      all.map((problem) => route(problem, second)),
      { settleMs: 0 },
    );
    await serveApi({ ...changed, GITHUB_SECRET: 'expired' });
    expect((await synced()).filter((step) => step.startsWith('FAILED'))).toHaveLength(3);
    await serveApi(changed);
    await synced();
    const states = async (problem, project) => (await problem.issues(project)).map(({ open }) => open);
    for (const problem of all) {
      expect(await states(problem, second)).toEqual([true]);
      expect((await problem.finding()).sync.state).toBe('SYNCED');
    }
    expect(await states(unanswered, github.project)).toEqual([false]);

    github.person.transfer(second, (await moved.issues(second))[0].key, first);
    await expectNoWrite();
  });
});
