// Our witness and litewitness cosign one ledger. Go's formats package checks the first, and `verify` both.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../faults/until.js';
import { COMMAND } from '../lib/command.js';
import { onExit, ROOT } from '../lib/lifecycle.js';
import { freePort } from '../services/free-port.js';
import { buildChecker, installLitewitness } from './go-tools.js';

const SHARDS = 3;
const NAME = 'litewitness.example';

function start(program, args, cwd) {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  onExit(() => child.kill('SIGKILL'));
  return child;
}

/** It signs through an SSH agent, which is one of its own. Gives its entry for PROBATIVE_WITNESSES. */
async function startLitewitness(cwd, shardKeys) {
  const [litewitness, witnessctl] = await installLitewitness();
  const text = (program, args, env) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  for (const key of shardKeys) {
    const log = ['-db', 'lite.db', '-origin', key.split('+')[0]];
    text(witnessctl, ['add-log', ...log]);
    text(witnessctl, ['add-key', ...log, '-key', key]);
  }
  const socket = join(cwd, 'agent');
  const agent = start('ssh-agent', ['-D', '-a', socket], cwd);
  await until('the SSH agent', async () => existsSync(socket));
  text('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', 'lite']);
  text('ssh-add', ['lite'], { PATH: process.env.PATH, SSH_AUTH_SOCK: socket });
  const fingerprint = text('ssh-keygen', ['-l', '-f', 'lite.pub']).split(' ')[1];
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ['-db', 'lite.db', '-name', NAME, '-key', fingerprint, '-ssh-agent', socket, '-listen', address];
  const server = start(litewitness, flags, cwd);
  await until('litewitness', () => fetch(`http://${address}/`));

  const x = Buffer.from(readFileSync(join(cwd, 'lite.pub'), 'utf8').split(' ')[1], 'base64').subarray(-32);
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: x.toString('base64url') } });
  const { formatVerifierKey } = await import('#lib/domain/proofs');
  return { verifierKey: formatVerifierKey(NAME, key, 'witness'), url: `http://${address}`, processes: [server, agent] };
}

export async function checkWitnesses(cwd) {
  mkdirSync(cwd);
  const env = { PROBATIVE_DATA_DIR: 'data', PROBATIVE_SHARDS: String(SHARDS) };
  const cli = (...args) => spawnSync(process.execPath, [COMMAND, ...args], { env, cwd, encoding: 'utf8' });
  const save = (name, text) => writeFileSync(join(cwd, name), text);
  const importing = (name) => assert.equal(cli('import', join(ROOT, 'examples', name)).status, 0);
  save('operator.key', cli('keys', 'public').stdout);

  const theirs = await startLitewitness(cwd, cli('keys', 'public', '--shards').stdout.trim().split('\n'));
  const child = start(
    process.execPath,
    [COMMAND, 'witness', '--log-key', 'operator.key', '--port', '0', '--json'],
    cwd,
  );
  const ours = JSON.parse((await once(child.stdout, 'data'))[0]);
  env.PROBATIVE_WITNESSES = [ours, theirs].map(({ verifierKey, url }) => `${verifierKey}=${url}`).join();
  save('ours.key', ours.verifierKey);
  save('theirs.key', theirs.verifierKey);
  function exported() {
    const { stderr } = cli('export', '--all', '-o', 'export.zip');
    const witnesses = ['--witness', 'ours.key', '--witness', 'theirs.key'];
    return {
      stderr,
      ...JSON.parse(cli('verify', 'export.zip', '--key', 'operator.key', ...witnesses, '--json').stdout),
    };
  }

  assert.equal(cli('checkpoint').stderr, '');
  cpSync(join(cwd, 'data'), join(cwd, 'backup'), { recursive: true });
  importing('campaigns');
  const { stderr, ok, witnessing } = exported();
  assert.deepEqual([stderr, ok, witnessing.quorum], ['', true, 2]);
  console.log(`litewitness: cosigned ${SHARDS} shards, twice, and verify accepted its cosignatures.`);

  const checker = await buildChecker('cosignatures');
  execFileSync('unzip', ['-qj', 'export.zip', 'checkpoints/*'], { cwd });
  const notes = Array.from({ length: SHARDS }, (_, shard) => `${shard}.txt`);
  const check = () => spawnSync(checker, [ours.verifierKey, ...notes], { cwd, encoding: 'utf8' });
  const accepted = check();
  assert.equal(accepted.status, 0, accepted.stderr);
  assert.equal(accepted.stdout.trim().split('\n').sort()[0], witnessing.witnesses[0].asOf);
  save('0.txt', readFileSync(join(cwd, '0.txt'), 'utf8').replace(/\n\d+\n/, '\n99999\n'));
  assert.match(check().stderr, /refused a cosignature/);
  console.log("Go's formats: accepted our cosignatures and read their times, and refused an altered one.");

  rmSync(join(cwd, 'data'), { recursive: true });
  cpSync(join(cwd, 'backup'), join(cwd, 'data'), { recursive: true });
  importing('sessions');
  importing('campaigns');
  const forked = exported();
  assert.match(forked.stderr, new RegExp(`${NAME} has not cosigned: it has cosigned`));
  assert.equal(forked.witnessing.fault.code, 'NOT_WITNESSED');
  console.log('litewitness: refused a fork.');
  for (const each of [child, ...theirs.processes]) each.kill();
}
