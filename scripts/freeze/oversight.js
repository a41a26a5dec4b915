import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Service } from '../faults/service.js';
import { COMMAND } from '../lib/command.js';
import { knownApiKey } from './known-secrets.js';

const why = (reason) => ['--reason', `A synthetic ${reason}`];

export async function eraseAndHold(product) {
  const call = { id: 'synthetic-erased', subject_ref: 'member-1', turns: [{ speaker: 'agent', text: 'Hello.' }] };
  const numbered = { sender: 'dialler', sequence: '1', 'sent-up-to': '1' };
  await product.post('/v1/evidence?wait=true', call, 200, numbered);
  const { id } = await product.json(['hold', 'place', '--subject', 'member-1', ...why('dispute')]);
  await product.run(['hold', 'release', id]);
  await product.run(['hold', 'place', '--session', 'synthetic-call-01', ...why('dispute')]);
  await product.run(['erase', '--subject', 'member-1', ...why('request')]);
}

/** No server may run, or it would make the keys itself. Resolves to the API keys' ids. */
export async function makeKeys({ withKnownSecrets: product }) {
  await product.run(['keys', 'rotate-speech']);
  const create = (name, scopes) =>
    product.json(['keys', 'create', name, '--scope', scopes, '--expires', '9000-01-01T00:00:00Z']);
  const [working, revoked] = [await create('fixture', 'all'), await create('retired', 'read')];
  await product.run(['keys', 'revoke', revoked.id]);
  return { working: working.id, revoked: revoked.id };
}

/** A key's holder reviews, and the operator approves. */
export async function review(product, keyId) {
  const reviewer = product.with({ PROBATIVE_URL: product.server.url, PROBATIVE_API_KEY: knownApiKey(keyId) });
  const missed = ['synthetic-call-01', '--control', 'EIT-01', '--turn', '2'];
  const { eventId } = await reviewer.json(['review', 'add', ...missed, ...why('review')]);
  await product.run(['review', 'approve', eventId]);
}

/** Resolves to the witness, and the settings with which a server asks it only for an export. */
export async function startWitness(product, work) {
  const logKey = join(work, 'log.key');
  writeFileSync(logKey, await product.run(['keys', 'public']));
  const args = ['witness', '--log-key', logKey, '--name', 'example.org/witness', '--data-dir', join(work, 'witness')];
  const witness = new Service(COMMAND, 'witness', {}, [...args, '--port', '0']);
  const { verifierKey, url } = await witness.start();
  return {
    witness,
    verifierKey,
    env: { PROBATIVE_WITNESSES: `${verifierKey}=${url}`, PROBATIVE_WITNESS_SECONDS: '3600' },
  };
}
