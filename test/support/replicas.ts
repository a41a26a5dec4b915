import pg from 'pg';
import { builtInPolicy, spokenTwiml } from '#lib/domain/policy';
import { untilReady } from './cluster.js';
import { eventually } from './eventually.js';
import { startServer } from './server.js';
import { createStore } from './store.js';
import { DISCLOSURE, expectOneChain, newSession } from './turns.js';

/** What live turns promise when several servers share a store. */
export function describeReplicas(mode) {
  describe(`replicas in ${mode} mode`, () => {
    let store;
    const replicas = [];
    const serve = (timeout, args = []) => startServer({ store, args, env: { PROBATIVE_DECISION_TIMEOUT_MS: timeout } });

    beforeAll(async () => {
      store = await createStore(mode);
      // A busy machine must not turn these tests into tests of the timeout.
      replicas.push(await serve('60000'));
      replicas.push(await serve('60000', ['--only', 'ingest']));
      await Promise.all(replicas.map(untilReady));
    });
    afterAll(async () => {
      await Promise.all(replicas.map((replica) => replica.stop()));
      await store.remove();
    });

    const twenty = (send) => Promise.all(Array.from({ length: 20 }, (_, i) => send(replicas[i % 2], i)));

    test('twenty concurrent posts of one request store one trace, and all get its bytes', async () => {
      const session = newSession(replicas[0]);
      const replies = await twenty((replica) => session.decide({ request_id: 'once', text: 'Morning.' }, replica));
      const events = await session.events();
      expect(events).toHaveLength(1);
      expect(replies.map(({ status, text }) => [status, text])).toEqual(Array(20).fill([200, events[0].payload]));
    });

    test('concurrent different turns form one chain, in which the disclosure is forced once', async () => {
      const session = newSession(replicas[0]);
      const replies = await twenty((replica, i) => session.decide({ text: `Line ${i}.` }, replica));
      const traces = await session.traces();
      expectOneChain(traces, 20);
      expect(replies.map(({ body }) => body).sort((a, b) => a.turn - b.turn)).toEqual(traces);
      expect(traces.filter(({ observed }) => observed.disclosure === 'FORCED')).toHaveLength(1);
    });

    test('of two concurrent inputs under one request id, one stands and the other gets 409', async () => {
      const session = newSession(replicas[0]);
      const replies = await Promise.all(
        replicas.map((replica, i) => session.decide({ request_id: 'r', text: `Line ${i}.` }, replica)),
      );
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
      expect(await session.traces()).toEqual([replies.find(({ status }) => status === 200).body]);
    });

    test('a turn sees the one just answered by the other replica', async () => {
      const session = newSession(replicas[0]);
      const traces = [];
      for (let i = 0; i < 10; i++) traces.push((await session.decide({ text: DISCLOSURE }, replicas[i % 2])).body);
      expectOneChain(traces, 10);
    });

    test('a request id that the other replica has used is repeated or refused, and nothing more is stored', async () => {
      for (const [text, status] of [
        ['Two.', 200],
        ['Other.', 409],
      ]) {
        const session = newSession(replicas[0]);
        await session.decide({ request_id: 'a', text: 'One.' }, replicas[0]);
        await session.decide({ request_id: 'b', text: 'Two.' }, replicas[1]);
        expect((await session.decide({ request_id: 'b', text }, replicas[0])).status).toBe(status);
        expect(await session.events()).toHaveLength(2);
      }
    });

    test('a log that does not answer gives 503 and the fixed disclosure, and a retry is decided once', async () => {
      const hasty = await serve('500', ['--only', 'ingest']);
      replicas.push(hasty);
      const session = newSession(replicas[0]);
      const turn = { request_id: 'retried', text: 'Morning.' };
      const blocker = new pg.Client(store.env.DATABASE_URL);
      await blocker.connect();
      try {
        // Reads go on, so the turn is decided and then cannot be recorded.
        await blocker.query('begin; lock table ledger_events in exclusive mode');
        const reply = await session.decide(turn, hasty);
        expect([reply.status, reply.headers.get('retry-after')]).toEqual([503, '1']);
        const spoken = await newSession(hasty).speak({ SpeechResult: 'What is the member ID?' });
        expect([spoken.status, spoken.text]).toEqual([200, spokenTwiml(builtInPolicy.messages.unavailable)]);
      } finally {
        await blocker.end();
      }
      await eventually(async () => expect((await session.decide(turn, hasty)).status).toBe(200));
      expect(await session.events()).toHaveLength(1);
    });
  });
}
