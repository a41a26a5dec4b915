import { Authenticator, KeyWatch } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { sha256Hex } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import { migrate, openEmbedded, tryLockFolder } from '#lib/write/ledger';
import { createStore } from '../../../../test/support/store.js';
import { creationDraft, revocationDraft } from '../src/key-events.js';
import { KeyRing } from '../src/key-ring.js';

const SECRET = 'pbk_k1_secret';
const NOW = Date.parse('2026-06-01T00:00:00Z');
const event = (draft) => admit([draft], 'local')[0];
const created = (more = {}) =>
  event(
    creationDraft({
      id: 'k1',
      name: 'harness',
      secretSha256: sha256Hex(SECRET),
      scopes: ['read'],
      createdBy: 'local',
      createdAt: '2026-01-01T00:00:00.000Z',
      expiresAt: '9000-01-01T00:00:00.000Z',
      ...more,
    }),
  );
const revoked = (at = '2026-02-01T00:00:00.000Z') => event(revocationDraft('k1', at));

function ringOf(...events) {
  const ring = new KeyRing();
  ring.add(events);
  return ring;
}

describe('the keys that events give', () => {
  test('a revocation stands in any order, and against a key that is created again', () => {
    for (const events of [
      [created(), revoked(), revoked('2026-03-01T00:00:00.000Z')],
      [revoked(), created()],
      [created(), revoked(), created(), created({ id: 'k2' })],
    ])
      expect(() => ringOf(...events).identify(SECRET, NOW)).toThrow('revoked at 2026-02-01');
  });

  test('a second creation changes nothing', () => {
    const ring = ringOf(created(), created({ scopes: ['admin'], secretSha256: sha256Hex('other') }));
    expect(ring.identify(SECRET, NOW)).toEqual({ name: 'key:k1:harness', scopes: ['read'] });
    expect(() => ring.identify('other', NOW)).toThrow('not known');
  });

  test('an event of another stream or type is no key', () => {
    const strays = [{ stream: 'campaign/keys' }, { type: 'probative.rejection' }];
    expect(ringOf(...strays.map((stray) => ({ ...created(), ...stray }))).everHadKey).toBe(false);
  });

  test('a key that cannot be read closes the store, and opens nothing', () => {
    const ring = ringOf(created({ expiresAt: 'never' }));
    expect([ring.everHadKey, ring.list()]).toEqual([true, []]);
  });

  test("a later version's members and scopes are passed over, and its restrictions are not", () => {
    expect(ringOf(created({ note: 'new', scopes: ['read', 'audit'] })).identify(SECRET, NOW).scopes).toEqual(['read']);
    const bound = ringOf(created({ restrictions: { regions: ['eu'] } }));
    expect(() => bound.identify(SECRET, NOW)).toThrow('newer version');
    expect(bound.list()).toHaveLength(1);
  });
});

describe('a server whose database is empty, and whose topic answers only at times', () => {
  let store, database, watch, replies, failures;
  beforeAll(async () => {
    store = await createStore('embedded');
    database = await openEmbedded(tryLockFolder(store.env.PROBATIVE_DATA_DIR));
    await migrate(database.db);
  });
  afterAll(() => database.close().then(store.remove));
  afterEach(() => watch.stop());

  function serverOn(host, ...given) {
    [replies, failures] = [given, []];
    const read = async () => replies.shift() ?? Promise.reject(new Error('away'));
    watch = new KeyWatch(database.db, { partition: 0, read, close: async () => {} }, (error) => failures.push(error));
    return new Authenticator(new Config({ PROBATIVE_HOST: host }), watch);
  }
  const request = (headers = {}) => ({ httpVersion: '1.1', headers: { host: '127.0.0.1', ...headers } });
  const withKey = request({ authorization: `Bearer ${SECRET}` });

  test('is not open before it has read the topic, and says why once', async () => {
    const server = serverOn('127.0.0.1', { events: [], next: 1, end: 2 });
    for (let i = 0; i < 2; i++) await expect(server.identify(request())).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(failures).toHaveLength(1);
    replies.push({ events: [], next: 2, end: 2 });
    expect(await server.identify(request())).toMatchObject({ name: 'local' });
  });

  test('takes no key while a revocation may be among what it has not read', async () => {
    const server = serverOn('127.0.0.1', { events: [created()], next: 1, end: 2 });
    await expect(server.identify(withKey)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    replies.push({ events: [revoked()], next: 2, end: 2 });
    await expect(server.identify(withKey)).rejects.toThrow('revoked');
  });

  test('goes on with the keys that it has read in full, and lists none', async () => {
    const server = serverOn('127.0.0.1', { events: [created()], next: 1, end: 1 });
    await watch.latest();
    await expect(watch.latest()).rejects.toThrow('away');
    expect(await server.identify(withKey)).toMatchObject({ scopes: ['read'] });
  });

  test('may listen beyond loopback until it knows that there is no key, and lets nobody in', async () => {
    const server = serverOn('0.0.0.0');
    await server.assertSafeToListen();
    await expect(server.identify(request())).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
    replies.push({ events: [], next: 0, end: 0 });
    await expect(server.assertSafeToListen()).rejects.toThrow('Refusing to listen');
  });
});
