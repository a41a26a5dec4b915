// A real, throw-away PgBouncer in transaction mode, on loopback.
import { spawn } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onExit } from '../lib/lifecycle.js';
import { serverAccount } from './account.js';
import { freePort } from './free-port.js';
import { end, untilLogged } from './process.js';

export const findPgBouncer = () =>
  [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, 'pgbouncer'))
    .find(existsSync);

/** `pointAt(url)` sends new transactions to another server that has the same login. `restart()` crashes it first. */
export async function start(serverUrl) {
  const program = findPgBouncer();
  if (!program) throw new Error('PgBouncer was not found. Install it: `apt-get install pgbouncer`.');
  const account = serverAccount('PgBouncer', ['postgres', 'nobody']);
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), 'probative-pgbouncer-'))];
  const [file, users] = [join(folder, 'pgbouncer.ini'), join(folder, 'users')];
  if (account.uid) chownSync(folder, account.uid, account.gid);
  let server;
  onExit(() => {
    server?.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  });

  function pointAt(url) {
    const { username, password, port: serverPort } = new URL(url);
    const settings = {
      listen_addr: '127.0.0.1',
      listen_port: port,
      unix_socket_dir: '',
      auth_type: 'scram-sha-256',
      auth_file: users,
      pool_mode: 'transaction',
      max_client_conn: 300,
      server_login_retry: 1,
    };
    const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}\n`);
    writeFileSync(users, `"${username}" "${password}"\n`);
    writeFileSync(file, `[databases]\n* = host=127.0.0.1 port=${serverPort}\n[pgbouncer]\n${lines.join('')}`);
    server?.kill('SIGHUP');
  }

  async function restart() {
    await end(server, 'SIGKILL');
    server = spawn(program, [file], { ...account, stdio: ['ignore', 'ignore', 'pipe'] });
    await untilLogged(server, 'process up', (what) => new Error(`PgBouncer ${what}`));
  }

  pointAt(serverUrl);
  await restart();
  return { port, pointAt, restart };
}
