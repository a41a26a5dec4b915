import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { omit } from 'es-toolkit';
import { checkLedger } from '#lib/deliver/exports';
import { sessionAnswer, sessionTurnAnswers } from '#lib/domain/answers';
import { correctionDraft, isErased, openingDraft, rejectionOfBytes, sessionStream } from '#lib/domain/events';
import { extendOccurrences } from '#lib/domain/findings';
import * as policy from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import { fetchKeys, holdsUnsealed, rotateMasterKey, sealStored } from '#lib/write/privacy';
import { builtIn } from '../../../domain/policy/test/streams.js';
import { documentOf, SPOKEN_WORD, story } from '../../../../test/support/session-stories.js';
import { Killed, openTestStore } from './store.js';
import { runsOf } from '../../../../test/support/runs.js';

let store, server;
let made = 0;

beforeAll(async () => {
  store = await openTestStore();
  server = await store.start();
});
afterAll(() => store.close());

const streamOf = (id) => store.ledger.readStream(sessionStream(id));
const erase = ({ eraser }, id) => eraser.erase({ sessions: [id], reason: 'Asked' }, 'test');
const speaks = async (id) => (await streamOf(id)).some(({ data }) => data.includes(SPOKEN_WORD));

function draftsOf(id, steps) {
  const readers = [policy.recordedEventReader, policy.finishedCallReader(() => builtIn)];
  let tip = policy.NEW_SESSION;
  return steps.flatMap((step, place) => {
    const value = documentOf(step, id, place);
    if (step.kind === 'register') return [];
    if (step.kind === 'live') {
      const decided = policy.decideTurn(builtIn, tip, policy.pendingTurn(value, 'decisions'));
      tip = decided.tip;
      return [decided.draft];
    }
    const text = JSON.stringify(value);
    return readers
      .find((reader) => reader.recognises(value))
      .read({ source: {}, line: 1, path: [], text, data: Buffer.from(text), value });
  });
}

const turns = (count) => Array(count).fill({ kind: 'live', speaker: 'agent', text: SPOKEN_WORD });

async function aSession(append = server.append, steps = turns(2)) {
  const id = `call-${made++}`;
  await append(draftsOf(id, steps));
  return id;
}

/** Everything that is derived from a session, but for what says that it is erased. */
async function figuresOf(id) {
  const step = policy.foldSession(id, await streamOf(id), await store.registry());
  return {
    session: omit(sessionAnswer(step.session), ['eventCount', 'erased', 'erasure', 'replay']),
    turns: sessionTurnAnswers(step).map((turn) => omit(turn, ['replayProblems'])),
    share: policy.callShareOf(step.session),
    cells: policy.cellsOf(step.session.summary, 'day'),
    occurrences: extendOccurrences([], step),
  };
}

async function review(id, choice) {
  const whole = policy.foldSession(id, await streamOf(id), new Map());
  const retraction = { target: null, replacement: null, reason: SPOKEN_WORD, author: null };
  if (choice === 0) return server.append([correctionDraft(sessionStream(id), retraction, 0)]);
  if (whole.turns.length === 0) return;
  const control = policy.CONTROLS[choice % 4];
  const kind = policy.callStatusOf(whole.session).reviewedControls.includes(control) ? 'DISPUTE' : 'ADDITION';
  await server.append([
    policy.reviewDraft(whole, { kind, control, turn: null, reason: SPOKEN_WORD, author: null }, true),
  ]);
}

test('whatever a session holds, sealing it late and erasing it change no root and no figure, and its leaves give its rates', async () => {
  const told = story.filter((steps) => steps.some(({ kind }) => kind !== 'register'));
  await fc.assert(
    fc.asyncProperty(told, fc.nat(5), async (steps, choice) => {
      const id = `call-${made++}`;
      const drafts = draftsOf(id, steps);
      const inClear = await store.appendClear(drafts);
      const [roots, events] = [await store.ledger.roots(), await streamOf(id)];
      // Sending it again seals it, and is settled as it would be in the clear.
      const again = inClear.map((outcome) => (outcome.status === 'accepted' ? { status: 'duplicate' } : outcome));
      expect(await server.append(drafts)).toEqual(again);
      expect([await store.ledger.roots(), await streamOf(id), await holdsUnsealed(store.db)]).toEqual([
        roots,
        events,
        false,
      ]);

      await review(id, choice);
      const before = await figuresOf(id);
      await erase(server, id);
      expect([await figuresOf(id), await speaks(id)]).toEqual([before, false]);

      const ofLeaves = policy.sessionOfLeaves(id, await streamOf(id))?.session ?? null;
      expect(ofLeaves && policy.callShareOf(ofLeaves)).toEqual(
        steps.some(({ kind }) => kind === 'recorded') ? null : before.share,
      );
    }),
    { seed: 7, numRuns: runsOf(120) },
  );
  for (const { shard, size, root } of await store.ledger.roots())
    expect(await store.ledger.recomputeRoot(shard, size)).toEqual(root);
});

test('what is kept of a long call goes in several events', async () => {
  const id = await aSession(server.append, turns(200));
  const before = await figuresOf(id);
  await erase(server, id);
  expect((await streamOf(id)).filter(({ type }) => type === policy.REMAINS).length).toBeGreaterThan(1);
  expect(await figuresOf(id)).toEqual(before);
});

test('a process that remembers an erased key stores nothing with it', async () => {
  const other = await store.start();
  const id = await aSession(other.append);
  await erase(server, id);
  const erased = await streamOf(id);
  const drafts = draftsOf(id, turns(3)).map((draft) => ({ ...draft, subjectRef: 'member-17' }));
  expect(await other.append(drafts)).toEqual(Array(3).fill({ status: 'erased' }));
  expect(await streamOf(id)).toEqual(erased);
});

test('an erased session takes no event that is sealed with another key, or with none', async () => {
  const [id, living] = [await aSession(), await aSession()];
  const [otherKey] = await server.vault.keysFor(await streamOf(living));
  await erase(server, id);
  const erased = await streamOf(id);
  const [late] = admit(draftsOf(id, turns(3)).slice(2), 'test');
  for (const each of [otherKey.seal(late), late])
    expect(await store.clear.append([{ ...each, details: omit(each.details, ['follows']) }])).toEqual([
      { status: 'erased' },
    ]);
  expect(await streamOf(id)).toEqual(erased);
});

test('a turn that comes in the middle of an erasure is counted, and erased', async () => {
  const id = await aSession();
  const eraser = await store.start();
  const append = eraser.log.append.bind(eraser.log);
  eraser.log.append = async (envelopes, options) => {
    if (envelopes[0]?.type === policy.REMAINS) await server.append(draftsOf(id, turns(3)));
    return append(envelopes, options);
  };
  await erase(eraser, id);
  expect([(await figuresOf(id)).session.turnCount, await speaks(id)]).toEqual([3, false]);
});

test('of a hold and an erasure that race, exactly one succeeds', async () => {
  const [other, winners] = [await store.start(), new Set()];
  for (let lead = -12; lead <= 12; lead += 2) {
    const id = await aSession();
    const after = async (statements, act) => {
      for (let i = 0; i < statements; i++) await store.ledger.cursor();
      return act();
    };
    const [held, erased] = await Promise.allSettled([
      after(lead, () => other.holds.place({ sessions: [id], reason: 'Dispute' }, 'test')),
      after(-lead, () => erase(server, id)),
    ]);
    expect([held.status, erased.status].sort()).toEqual(['fulfilled', 'rejected']);
    expect([(held.reason ?? erased.reason).code, await speaks(id)]).toEqual(['CONFLICT', held.status === 'fulfilled']);
    winners.add(held.status);
  }
  expect(winners.size).toBe(2);
});

/** Kills the work before each of its statements in turn. */
async function killedAnywhere(prepare, work, check) {
  for (let statements = 0; ; statements++) {
    const subject = await prepare();
    const died = await work(await store.start(statements), subject).then(
      () => false,
      (error) => error instanceof Killed || Promise.reject(error),
    );
    await check(subject, 'killed');
    await work(await store.start(), subject);
    await check(subject, 'finished');
    if (!died) return expect(statements).toBeGreaterThan(4);
  }
}

test('an erasure that is killed changes no figure, and finishes when it is run again', async () => {
  const prepare = async () => {
    const id = await aSession();
    return { id, before: await figuresOf(id) };
  };
  await killedAnywhere(
    prepare,
    (process, { id }) => erase(process, id),
    async ({ id, before }, stage) => {
      expect(await figuresOf(id)).toEqual(before);
      if (stage === 'finished') expect(await speaks(id)).toBe(false);
    },
  );
});

test('sealing that is killed loses no speech, and finishes when it is run again', async () => {
  const prepare = async () => {
    await store.appendClear([rejectionOfBytes(Buffer.from(`${SPOKEN_WORD} ${made}`), null, 'unreadable')]);
    return aSession(store.appendClear);
  };
  await killedAnywhere(
    prepare,
    ({ vault }) => sealStored(vault),
    async (id, stage) => {
      expect(await speaks(id)).toBe(true);
      if (stage === 'killed') return;
      const { rows } = await store.pglite.query('select from ledger_events where position($1 in data) > 0', [
        Buffer.from(SPOKEN_WORD),
      ]);
      expect(rows).toEqual([]);
    },
  );
});

test('a rotation that is killed loses no speech, and one master is left when it is run again', async () => {
  await killedAnywhere(
    aSession,
    ({ vault, log }) => rotateMasterKey(vault, log, 'test'),
    async (id, stage) => {
      await store.start();
      expect(await speaks(id)).toBe(true);
      if (stage === 'finished')
        expect((await store.pglite.query('select from vault.master_keys')).rows).toHaveLength(1);
    },
  );
});

test('retention passes over what is held or has had a later event, and takes stray rejections', async () => {
  const [old, held, recent] = [
    await aSession(),
    await aSession(server.append, [{ ...turns(1)[0], actor_id: 'acme' }]),
    await aSession(),
  ];
  await server.holds.place({ actor: 'acme', reason: 'Dispute' }, 'test');
  await server.append([rejectionOfBytes(Buffer.from(SPOKEN_WORD), null, 'unreadable')]);
  await store.ledger.cursor();
  const cutoff = new Date(Date.now() + 1).toISOString();
  while (new Date().toISOString() <= cutoff);
  await server.append(draftsOf(recent, turns(3)));
  await server.eraser.expireSessions([old, held, recent], cutoff, 'Retention');
  expect(await server.eraser.expireRejections(cutoff, 'Retention')).toBe(false);
  expect(await Promise.all([old, held, recent].map(speaks))).toEqual([false, true, true]);
  const strays = (await store.ledger.readStream('rejections')).filter(({ type }) => type === 'probative.rejection');
  expect(new Set(strays.map(isErased))).toEqual(new Set([true]));
});

test('a vault that is restored from before an erasure loses that key again at start-up', async () => {
  const id = await aSession();
  const owner = sessionStream(id);
  const [saved] = (await store.pglite.query('select * from vault.data_keys where owner = $1', [owner])).rows;
  await erase(server, id);
  await store.pglite.query('update vault.data_keys set master = $1, wrapped = $2 where owner = $3', [
    saved.master,
    saved.wrapped,
    owner,
  ]);
  expect(await speaks(id)).toBe(true);
  await store.start();
  expect(await speaks(id)).toBe(false);
});

test('a vault that never had an erased key gives its session no other', async () => {
  const id = await aSession();
  await erase(server, id);
  await store.pglite.query('delete from vault.data_keys where owner = $1', [sessionStream(id)]);
  expect(await (await store.start()).append(draftsOf(id, turns(1)))).toEqual([{ status: 'erased' }]);
});

describe('a session that a failover left with two keys', () => {
  const keysOf = async (id) =>
    (await store.pglite.query('select * from vault.data_keys where owner ^@ $1 order by owner', [sessionStream(id)]))
      .rows;
  const live = async (id) => (await keysOf(id)).map(({ wrapped }) => wrapped !== null);

  async function aKeyOf(id) {
    const [row] = await keysOf(id);
    return { ...row, wrapped: Buffer.from(row.wrapped) };
  }

  async function fromTopic(...keys) {
    await store.pglite.query('update vault.data_keys set published = true');
    await fetchKeys(store.db, { name: 'keys', read: () => [{ keys, next: 2 }] });
  }

  test('loses both when it is erased, and a session with a longer name keeps its own', async () => {
    const id = await aSession();
    await server.append(draftsOf(`${id} ${randomUUID()}`, turns(1)));
    const second = { ...(await aKeyOf(id)), id: 'ffffffff-ffff-4fff-bfff-ffffffffffff' };
    await fromTopic(second);
    expect(await live(id)).toEqual([true, true, true]);
    await erase(server, id);
    expect(await live(id)).toEqual([false, true, false]);
  });

  test('gets neither back from the key topic after its erasure', async () => {
    const id = await aSession();
    const first = await aKeyOf(id);
    await erase(server, id);
    await fromTopic(first, { ...first, id: randomUUID() });
    expect(await live(id)).toEqual([false, false]);
  });
});

describe('what a failover left sealed with two keys', () => {
  const keyIds = async () => (await store.pglite.query('select id from vault.data_keys')).rows.map(({ id }) => id);
  const ledgerFault = async () => (await checkLedger(store.ledger, { heads: () => [] }, [])).fault;

  beforeAll(() => store.appendClear([openingDraft({ format: 1, origin: 'example.test/ledger', shards: 4 })]));

  async function sealedTwice(first, second) {
    await server.vault.subjectDigest('makes the index key');
    const before = await keyIds();
    await server.append([first]);
    await store.pglite.query(`update vault.data_keys set owner = owner || ' ' || id where id <> all($1)`, [before]);
    server.vault.forget();
    expect(await server.append([second])).toEqual([{ status: 'accepted' }]);
    expect(await keyIds()).toHaveLength(before.length + 2);
  }

  test('a session is erased whole, and the ledger verifies', async () => {
    const retraction = { target: null, replacement: null, reason: SPOKEN_WORD, author: null };
    await sealedTwice(draftsOf('twice', turns(1))[0], correctionDraft(sessionStream('twice'), retraction, 0));
    await erase(server, 'twice');
    expect((await streamOf('twice')).filter(isErased)).toHaveLength(2);
    expect(await ledgerFault()).toBeNull();
  });

  test.each([0, 1])('of a rejection that was sent again, copy %i is erased alone', async (copy) => {
    const rejection = rejectionOfBytes(Buffer.from(`${SPOKEN_WORD} ${copy}`), null, 'unreadable');
    await sealedTwice(rejection, rejection);
    const copies = async () =>
      (await store.ledger.readStream(rejection.stream)).filter(({ type }) => type === rejection.type).slice(-2);
    await server.eraser.erase({ rejections: [(await copies())[copy].id], reason: 'Asked' }, 'test');
    expect((await copies()).map(isErased)).toEqual([copy === 0, copy === 1]);
    expect(await ledgerFault()).toBeNull();
  });
});
