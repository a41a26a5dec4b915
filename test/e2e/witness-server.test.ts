import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import {
  consistencyPath,
  cosignaturesBy,
  formatVerifierKey,
  formatWitnessRequest,
  hashLeaf,
  parseNamedKeys,
  parseNote,
  rootOfLeaves,
  sha256,
  signCheckpoint,
  signNote,
} from '#lib/domain/proofs';
import { runCli } from '../support/cli.js';
import { runsOf } from '../support/runs.js';
import { startWitness } from '../support/witness.js';

const ORIGIN = 'example.org/ledger';
const [log, stranger] = [generateKeyPairSync('ed25519'), generateKeyPairSync('ed25519')];
const folder = mkdtempSync(join(tmpdir(), 'probative-witness-'));
const [dataDir, keyFile] = [join(folder, 'witness'), join(folder, 'operator.key')];
let witness;

/** Leaves from `forkAt` on are of another history. */
const leavesOf = (size, forkAt = Infinity) => range(size).map((i) => hashLeaf(`${i} ${i >= forkAt}`));

function request(oldSize, size, { shard = 0, forkAt = Infinity, origin = ORIGIN, key = log, ...changes } = {}) {
  const leaves = leavesOf(size, forkAt);
  const path = oldSize > 0 && oldSize <= size ? consistencyPath(oldSize, size) : [];
  const note = signCheckpoint({ origin, shard, size, root: changes.root ?? rootOfLeaves(leaves) }, key.privateKey);
  const proof = changes.proof ?? path.map(({ start, end }) => rootOfLeaves(leaves.slice(start, end)));
  return formatWitnessRequest({ oldSize, proof, note });
}

const stateOf = () =>
  readdirSync(join(dataDir, 'checkpoints')).map((name) => readFileSync(join(dataDir, 'checkpoints', name), 'utf8'));

beforeAll(async () => {
  writeFileSync(keyFile, formatVerifierKey(ORIGIN, log.publicKey));
  witness = await startWitness(dataDir, [keyFile]);
});
afterAll(async () => {
  await witness.stop();
  rmSync(folder, { recursive: true });
});

test('it cosigns an empty tree, one that extends it, and the same again, for each shard apart', async () => {
  const [key] = parseNamedKeys(readFileSync(join(dataDir, 'witness.key'), 'utf8'), 'witness');
  for (const body of [request(0, 0), request(0, 3), request(3, 7), request(7, 7), request(0, 2, { shard: 1 })]) {
    const { status, text } = await witness.post(body);
    const cosignatures = cosignaturesBy(key, parseNote(body.slice(body.indexOf('\n\n') + 2) + text));
    expect([status, cosignatures.length]).toEqual([200, 1]);
    expect(Math.abs(Date.parse(cosignatures[0].at) - Date.now())).toBeLessThan(600_000);
  }
});

test.each([
  [400, 'an old size above the new', request(9, 8)],
  [400, 'no body', ''],
  [400, 'a leading zero', request(7, 8).replace('old 7', 'old 07')],
  [400, 'a proof that is not base64', request(7, 8).replace('\n', '\n!')],
  [400, '64 lines of proof', request(7, 8, { proof: range(64).map(() => sha256('')) })],
  [400, 'no signature', request(7, 8).replace(/— .*\n/, '')],
  [400, 'a signed note that is no checkpoint', `old 7\n\n${signNote(`${ORIGIN}/0\nmany\n`, ORIGIN, log.privateKey)}`],
  [403, 'an unknown key', request(7, 8, { key: stranger })],
  [403, 'a changed checkpoint', request(7, 8).replace('/0\n8\n', '/0\n9\n')],
  [404, 'an unknown origin', request(0, 8, { origin: 'example.org/other' })],
  [409, 'an earlier old size', request(3, 8)],
  [409, 'a smaller tree', request(0, 5)],
  [413, 'a body over the limit', request(7, 8).padEnd(70_000, 'x')],
  [422, 'a fork', request(7, 9, { forkAt: 5 })],
  [422, 'no proof', request(7, 8, { proof: [] })],
  [422, 'another root at the same size', request(7, 7, { forkAt: 6 })],
  [422, 'a proof from size 0', request(0, 4, { shard: 2, proof: [sha256('')] })],
  [422, 'size 0 without the empty root', request(0, 0, { shard: 2, root: sha256('x') })],
])('it answers %d to %s, and keeps its state', async (status, _, body) => {
  const before = stateOf();
  expect((await witness.post(body)).status).toBe(status);
  expect(await witness.post(request(0, 7))).toEqual({ status: 409, type: 'text/x.tlog.size', text: '7\n' });
  expect(stateOf()).toEqual(before);
});

test('it keeps a refused checkpoint beside the one that it contradicts, and says where', () => {
  const noteOf = (body) => body.slice(body.indexOf('\n\n') + 2);
  const refused = readdirSync(join(dataDir, 'refused')).map((name) =>
    readFileSync(join(dataDir, 'refused', name), 'utf8'),
  );
  expect(refused).toContain(noteOf(request(7, 7)) + noteOf(request(7, 7, { forkAt: 6 })));
  expect(witness.output.stderr).toMatch(/keptAt.*refused.*a possible fork/);
});

test('it ignores signatures by unknown keys, however long', async () => {
  expect((await witness.post(`${request(7, 8)}— other ${Buffer.alloc(2432).toString('base64')}\n`)).status).toBe(200);
});

test('of two histories that are offered at once, it cosigns one', async () => {
  const replies = await Promise.all([Infinity, 8].map((forkAt) => witness.post(request(8, 10, { forkAt }))));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
});

test('a second witness is refused the folder, and a key of the wrong kind is named', async () => {
  const second = await runCli(['witness', '--log-key', keyFile, '--data-dir', dataDir, '--port', '0']);
  expect([second.code, second.stderr]).toEqual([2, expect.stringContaining('Another process')]);
  const swapped = await runCli(['witness', '--log-key', join(dataDir, 'witness.key'), '--data-dir', dataDir]);
  expect([swapped.code, swapped.stderr]).toEqual([2, expect.stringContaining('is the key of a witness')]);
});

test('killed at any point, it has every size that it cosigned, and refuses a fork of it', async () => {
  const [shard, { verifierKey }] = [3, witness];
  let cosigned = 0;
  for (let kill = 0; kill < runsOf(30); kill++) {
    const growing = (async () => {
      while ((await witness.post(request(cosigned, cosigned + 1, { shard }))).status === 200) cosigned++;
    })().catch(() => undefined);
    await sleep(40 + ((kill * 7) % 30));
    await witness.stop('SIGKILL');
    await growing;
    witness = await startWitness(dataDir, [keyFile]);

    const size = Number((await witness.post(request(9999, 9999, { shard }))).text);
    expect([cosigned, cosigned + 1]).toContain(size);
    if (size > 0)
      for (const oldSize of [size - 1, size])
        expect((await witness.post(request(oldSize, size + 1, { shard, forkAt: size - 1 }))).status).not.toBe(200);
    cosigned = size;
  }
  expect([cosigned > 0, witness.verifierKey]).toEqual([true, verifierKey]);
});
