import { PGlite } from '@electric-sql/pglite';
import { createPgConfig } from '@electric-sql/pglite/node-postgres';
import fc from 'fast-check';
import {
  callRatesAnswer,
  distributionAnswer,
  RULES_REVISION,
  sessionAnswer,
  sessionTurnAnswers,
} from '#lib/domain/answers';
import { correctionDraft, sessionOfStream, sessionStream } from '#lib/domain/events';
import { extendOccurrences, occurrenceInSession } from '#lib/domain/findings';
import * as policy from '#lib/domain/policy';
import { Follower, projections, Projector } from '#lib/read/projections';
import { MonitoringStore, SessionStore } from '#lib/read/queries';
import { admit } from '#lib/write/intake';
import { connect, ensureShards, Ledger, migrate, record } from '#lib/write/ledger';
import { agent, ASKS_FOR_DATA, builtIn, HELLO } from '../../../domain/policy/test/streams.js';
import { documentOf, SPOKEN_WORD, story } from '../../../../test/support/session-stories.js';
import { occurrencesInSessions, sessionProblems } from '../src/findings/session-findings.js';

const SHARDS = 4;
let pglite, db, projector, ledger, store;

const append = (drafts) => record({ db, shards: SHARDS }, admit(drafts, 'test'));
const rowsOf = async (text, values = []) => (await pglite.query(text, values)).rows;

beforeAll(async () => {
  pglite = await PGlite.create();
  db = connect({ ...createPgConfig(pglite), max: 1 });
  await migrate(db);
  await ensureShards(db, SHARDS);
  const own = projections.filter(({ name }) => name === 'sessions');
  projector = new Projector(db, own, { waitMs: Infinity, startFollower: () => new Follower(db, own, console) });
  await projector.prepare();
  projector.follow();
  ledger = new Ledger(db);
  store = new SessionStore(db, ledger);
  await append([policy.policyDraft(policy.builtInPolicy)]);
});

afterAll(async () => {
  await projector.stop();
  await db.destroy();
  await pglite.close();
});

/** Gives each step's drafts. A small policy stands in for the late one, since compiling a full one is slow. */
function teller(id) {
  const { phrases } = policy.builtInPolicy;
  const cues = Object.fromEntries(Object.keys(phrases.cues).map((cue) => [cue, { match: [], unless: [] }]));
  const rules = {
    ...policy.builtInPolicy,
    name: `late-${id}`,
    phrases: { ...phrases, cues, classes: {}, protected_data: {} },
  };
  const late = policy.namedPolicy(rules);
  const readers = [policy.recordedEventReader, policy.finishedCallReader(() => builtIn)];
  let tip = policy.NEW_SESSION;
  return (step, place) => {
    if (step.kind === 'register') return [policy.policyDraft(rules)];
    const value = documentOf(step, id, place);
    if (step.kind === 'live') {
      const decided = policy.decideTurn(step.late ? late : builtIn, tip, policy.pendingTurn(value, 'decisions'));
      tip = decided.tip;
      return [step.damaged ? { ...decided.draft, data: Buffer.from('{') } : decided.draft];
    }
    const text = JSON.stringify(value);
    const document = { source: {}, line: 1, path: [], text, data: Buffer.from(text), value };
    return readers.find((reader) => reader.recognises(value)).read(document);
  };
}

async function foldAll(ids) {
  const registry = policy.registryOf(await ledger.readStream(policy.POLICIES_STREAM));
  const streams = await ledger.readStreams(ids.map((id) => ({ stream: sessionStream(id) })));
  return [...streams].map(([stream, events]) => policy.foldSession(sessionOfStream(stream), events, registry));
}

async function expectRowsOf(folds) {
  const ids = folds.map(({ session }) => session.id);
  const ranges = ids.map((sessionId) => ({ sessionId, from: 0, to: 1000 }));
  expect(await store.turns(ranges)).toEqual(folds.map(sessionTurnAnswers));
  for (const { session, events } of folds) {
    expect(await store.byId([session.id])).toEqual([sessionAnswer(session)]);
    expect(
      await rowsOf('select last_event_id, rules_revision from read_models.sessions where id = $1', [session.id]),
    ).toEqual([{ last_event_id: events.at(-1).id, rules_revision: RULES_REVISION }]);
  }
}

function cellsOf({ session }) {
  const { standing, beganAt } = policy.callStatusOf(session);
  return standing === 'COUNTED' ? policy.cellsOf(session.summary, beganAt.slice(0, 10)) : [];
}

/** Reviews or retracts the call as it now is, in a way that `choice` picks. */
async function intervene(id, choice) {
  const [whole] = await foldAll([id]);
  if (!whole || whole.session.withdrawal || whole.turns.length === 0) return;
  const retraction = { target: null, replacement: null, reason: SPOKEN_WORD, author: null };
  if (choice % 5 === 0) return append([correctionDraft(sessionStream(id), retraction, 0)]);
  const control = policy.CONTROLS[choice % 4];
  const kind = policy.callStatusOf(whole.session).reviewedControls.includes(control) ? 'DISPUTE' : 'ADDITION';
  const request = { kind, control, turn: null, reason: SPOKEN_WORD, author: null };
  await append([policy.reviewDraft(whole, request, choice % 3 > 0)]);
}

/** Each count is also the length of the list that it leads to. */
async function expectRatesOf(folds) {
  const shares = folds.map(({ session }) => policy.callShareOf(session));
  for (const actor of [undefined, 'alice', 'bob']) {
    const counts = {};
    for (const { whole, actors } of shares)
      policy.addCounts(counts, actor ? (actors.find((each) => each.actor === actor)?.counts ?? {}) : whole);
    const [rates] = await new MonitoringStore(db).rates({ actor }, null, 2);
    expect(rates).toEqual(callRatesAnswer(['', actor ?? ''], counts));
    const listed = (filter) => store.count({ actor, ...filter });
    expect(rates).toMatchObject({
      judged: await listed({ fullyRead: true }),
      violated: rates.judged - (await listed({ violating: false })),
      violatedAsReviewed: await listed({ fullyRead: true, violating: true, asReviewed: true }),
      violatedNotFullyRead: await listed({ fullyRead: false, violating: true }),
      underReview: await listed({ underReview: true }),
      rejected: await listed({ standing: 'REJECTED' }),
      withdrawn: await listed({ standing: 'WITHDRAWN' }),
    });
    for (const { control, violated } of rates.controls)
      expect(await listed({ fullyRead: true, violatedControl: control })).toBe(violated);
    if (!actor)
      for (const name of ['violated', 'notFullyRead', 'underReview', 'withdrawn'])
        expect(rates[name]).toBeGreaterThan(0);
  }
}

async function expectTotalsOf(folds) {
  await expectRatesOf(folds);
  const cells = new Map();
  for (const { day, actor, policyVersion, counts } of folds.flatMap(cellsOf)) {
    const key = [day, actor, policyVersion].join('\0');
    policy.addCounts(cells.get(key) ?? cells.set(key, {}).get(key), counts);
  }
  expect(await store.distribution({}, ['day', 'actor', 'policy_version'], null, 10_000)).toEqual(
    [...cells.keys()].sort().map((key) => distributionAnswer(key.split('\0'), cells.get(key))),
  );

  const occurrences = folds.flatMap((fold) => extendOccurrences([], fold));
  const problems = await sessionProblems(db);
  expect(new Set(problems.map(({ fingerprint }) => fingerprint))).toEqual(
    new Set(occurrences.map(({ fingerprint }) => fingerprint)),
  );
  expect(new Set(problems.map(({ rule }) => rule)).size).toBe(8);
  for (const { fingerprint, occurrenceCount } of problems) {
    const expected = occurrences.filter((each) => each.fingerprint === fingerprint).map(occurrenceInSession);
    expect(occurrenceCount).toBe(expected.length);
    expect(new Set(await occurrencesInSessions(db, fingerprint, { after: null, reverse: false, limit: 1000 }))).toEqual(
      new Set(expected),
    );
  }
}

test('rows equal the fold, whatever the order, the batches, the conflicts, the reviews and the time of registration', async () => {
  const ids = [];
  const places = fc.uniqueArray(fc.nat(13), { size: 'max', maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(story, places, fc.nat(30), async (steps, cuts, damaged) => {
      const id = `call-${ids.length}`;
      ids.push(id);
      const tell = teller(id);
      let batch = [];
      for (const [place, step] of steps.entries()) {
        batch.push(...tell(step.kind === 'live' ? { ...step, damaged: place === damaged } : step, place));
        if (!cuts.includes(place) && place < steps.length - 1) continue;
        await append(batch);
        if ((place + ids.length) % 4 === 0) await intervene(id, place * 7 + ids.length);
        await projector.caughtUp();
        batch = [];
      }
      await expectRowsOf(await foldAll([id]));
    }),
    { seed: 16, numRuns: 50 },
  );

  const folds = await foldAll(ids);
  await expectTotalsOf(folds);
  await projector.rebuild();
  await expectRowsOf(folds);
  await expectTotalsOf(folds);
  expect(await rowsOf('select * from projection_failures')).toEqual([]);
}, 120_000);

test('a live turn leaves the rows of earlier turns alone, and no row holds speech', async () => {
  const tell = teller('long');
  const say = async (text, place) => {
    await append(tell({ kind: 'live', ...agent(`${text} ${SPOKEN_WORD}`) }, place));
    await projector.caughtUp();
    return rowsOf("select xmin::text from read_models.session_turns where session_id = 'long' order by number");
  };
  const before = await say(ASKS_FOR_DATA, 0);
  expect(await say(HELLO, 1)).toEqual([...before, expect.anything()]);

  const tables = await rowsOf("select tablename from pg_tables where schemaname = 'read_models'");
  expect(tables.length).toBeGreaterThan(0);
  for (const { tablename } of tables)
    expect(
      await rowsOf(`select * from read_models.${tablename} t where t::text like $1`, [`%${SPOKEN_WORD}%`]),
    ).toEqual([]);
});
