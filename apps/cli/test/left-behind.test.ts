import { join } from 'node:path';
import { ApiKeys } from '#lib/access';
import { Config } from '#lib/config';
import { loadSigningKeys, rotateSigningKey } from '#lib/exports';
import { migrate, openEmbedded, tryLockFolder } from '#lib/ledger';
import { createStore } from '../../../test/support/store.js';
import { leftBehind } from '../src/left-behind.js';

let keyed, bare;

async function open() {
  const { env, remove } = await createStore('embedded');
  const { db, close } = await openEmbedded(tryLockFolder(env.PROBATIVE_DATA_DIR));
  await migrate(db);
  return { db, folder: env.PROBATIVE_DATA_DIR, remove: () => close().then(remove) };
}

beforeAll(async () => {
  keyed = await open();
  bare = await open();
  const expiresAt = '2999-01-01T00:00:00Z';
  await new ApiKeys(keyed.db).create({ name: 'harness', scopes: ['read'], createdBy: 'local', expiresAt });
  rotateSigningKey(join(keyed.folder, 'signing.key'));
});
afterAll(() => Promise.all([keyed.remove(), bare.remove()]));

const notesOf = (source, target, env = {}) =>
  leftBehind({ from: source.folder, source: source.db, target: target.db, config: new Config(env) });

test('a move names the keys that stay behind, and says that the cluster is open', async () => {
  expect(await notesOf(keyed, bare)).toEqual([
    expect.stringMatching(/^API keys are not moved.*open to anyone/),
    expect.stringContaining(`Copy ${join(keyed.folder, 'signing.key')},`),
  ]);
});

test('a cluster with an OIDC issuer is not called open', async () => {
  const env = { PROBATIVE_OIDC_ISSUER: 'https://id.example.org', PROBATIVE_OIDC_AUDIENCE: 'probative' };
  expect((await notesOf(keyed, bare, env))[0]).toMatch(/^API keys are not moved.*clients\.$/);
});

test('nothing is said when the source has no keys, or the target has its own', async () => {
  expect(await notesOf(bare, bare)).toEqual([]);
  expect(await notesOf(keyed, keyed, { PROBATIVE_SIGNING_KEY_FILE: join(keyed.folder, 'signing.key') })).toEqual([]);
});

test('an unset or mistyped signing key points to the old key before it offers a new one', async () => {
  const mistyped = { PROBATIVE_SIGNING_KEY_FILE: join(keyed.folder, 'signng.key') };
  expect(await notesOf(keyed, keyed, mistyped)).toEqual([expect.stringContaining('The signing key is not moved')]);
  for (const env of [{ DATABASE_URL: 'postgres://db.example.org/probative' }, mistyped]) {
    expect(() => loadSigningKeys(new Config(env))).toThrow(/PROBATIVE_SIGNING_KEY_FILE.*signed before.*keys rotate/);
  }
});
