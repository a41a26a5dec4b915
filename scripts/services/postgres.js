// A real, throw-away PostgreSQL on loopback.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onExit } from '../lib/lifecycle.js';
import { serverAccount } from './account.js';
import { freePort } from './free-port.js';
import { findPostgres } from './postgres-install.js';
import { end, isRunning, untilLogged } from './process.js';

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  fsync: 'on',
  max_connections: 200,
  lc_messages: 'C',
};

const failure = (cause) =>
  new Error(
    `${cause}\nInstall the PostgreSQL server (\`apt-get install postgresql\` or \`brew install postgresql@17\`), ` +
      'set PROBATIVE_TEST_POSTGRES_BIN to the folder that holds its initdb, ' +
      'or set PROBATIVE_TEST_DATABASE_URL to a server where the tests may create databases.',
  );

/**
 * Starts a server in a temporary folder, which goes when this process does.
 * With `tls: { certificate, key }`, both PEM text, it accepts encrypted connections only. With `standbyOf`, a server's URL,
 * it streams from that one. `settings` are more of its own, and `within` is the folder that its own goes in.
 *
 * - `url` is the superuser's.
 * - `kill()` crashes the server: every connection drops, and no checkpoint is written.
 * - `restart()` brings it back on the same port and data, crashing it first if it runs.
 * - `stop()` ends it and deletes its data.
 */
export async function start({ tls, settings: own = {}, standbyOf, within = tmpdir() } = {}) {
  const bin = findPostgres();
  if (!bin) throw failure('PostgreSQL was not found.');
  const account = serverAccount('PostgreSQL', ['postgres', 'nobody']);
  const port = await freePort();
  const password = standbyOf ? new URL(standbyOf).password : randomBytes(16).toString('hex');
  const folder = mkdtempSync(join(within, 'probative-postgres-'));
  const data = join(folder, 'data');
  const options = { ...account, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  let server;

  const runTool = (tool, args) => spawnSync(join(bin, tool), ['-D', data, ...args], { ...options, encoding: 'utf8' });

  function writeOwned(path, text) {
    writeFileSync(path, text, { mode: 0o600 });
    if (account.uid) chownSync(path, account.uid, account.gid);
  }

  function copyPrimary() {
    if (account.uid) chownSync(folder, account.uid, account.gid);
    const args = ['-D', data, '--dbname', standbyOf, '--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
    // The PATH may have links to only some of the programs.
    return promisify(execFile)(join(realpathSync(join(bin, 'postgres')), '../pg_basebackup'), args, options);
  }

  function initialise() {
    const passwordFile = join(folder, 'password');
    writeOwned(passwordFile, password);
    if (account.uid) chownSync(folder, account.uid, account.gid);
    const login = ['--username=postgres', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
    const { status, stderr, error } = runTool('initdb', [...login, '--encoding=UTF8', '--no-locale', '--no-sync']);
    if (status !== 0) throw failure(`initdb failed: ${error?.message ?? stderr.trim()}`);
    if (tls) requireTls();
  }

  function requireTls() {
    writeOwned(join(data, 'server.crt'), tls.certificate);
    writeOwned(join(data, 'server.key'), tls.key);
    writeOwned(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256\n');
  }

  /** SIGQUIT rather than SIGKILL, which would leave the server's child processes and shared memory behind. */
  const kill = () => end(server, 'SIGQUIT');

  async function restart() {
    await kill();
    const settings = Object.entries({ ...SETTINGS, ...own, port, ssl: tls ? 'on' : 'off' }).flatMap(([name, value]) => [
      '-c',
      `${name}=${value}`,
    ]);
    server = spawn(join(bin, 'postgres'), ['-D', data, ...settings], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    await untilLogged(server, 'database system is ready to accept', (what) => failure(`PostgreSQL ${what}`));
  }

  function remove() {
    if (isRunning(server)) runTool('pg_ctl', ['--mode=immediate', 'stop']);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  const withdraw = onExit(remove);

  async function stop() {
    await kill();
    remove();
    withdraw();
  }

  try {
    await (standbyOf ? copyPrimary() : initialise());
    await restart();
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`, stop, kill, restart };
}
