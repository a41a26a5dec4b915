import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { Service } from '../faults/service.js';
import { onExit } from '../lib/lifecycle.js';
import { start as startKafka } from '../services/kafka.js';
import { start as startPostgres } from '../services/postgres.js';

/** What the parts share: the servers, the command under test and the sizes. */
export class Bench {
  stores = 0;

  /** With a folder for `profiles`, each process leaves V8's profile of its processor time there. */
  static async start(command, sizes, profiles) {
    const folder = mkdtempSync(join(tmpdir(), 'probative-bench-'));
    onExit(() => rmSync(folder, { recursive: true, force: true }));
    const nodeFlags = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
    const bench = Object.assign(new Bench(), { command, nodeFlags, sizes, folder, postgres: await startPostgres() });
    bench.admin = await connect(bench.postgres.url);
    bench.postgresVersion = `PostgreSQL ${(await bench.admin.query('show server_version')).rows[0].server_version}`;
    return bench;
  }

  /** Runs work on an empty database, and in cluster mode an empty topic. Services have default settings, and a master key. */
  async withStore(mode, work, { sealed = true } = {}) {
    const name = `bench_${++this.stores}`;
    await this.admin.query(`create database ${name}`);
    await this.admin.query('checkpoint');
    const env = { DATABASE_URL: Object.assign(new URL(this.postgres.url), { pathname: `/${name}` }).href };
    if (mode === 'cluster') {
      this.kafka ??= await startKafka();
      Object.assign(env, { KAFKA_BROKERS: this.kafka.brokers, KAFKA_TOPIC: name.replace('_', '-') });
    }
    if (sealed) {
      env.PROBATIVE_SPEECH_KEY_FILE = join(this.folder, `${name}-speech.key`);
      await this.cli(['keys', 'rotate-speech'], env);
    }
    const db = await connect(env.DATABASE_URL);
    const services = [];
    const serve = async (roles, more = {}) => {
      const service = Object.assign(new Service(this.command, roles, { ...env, ...more }), {
        nodeFlags: this.nodeFlags,
      });
      services.push(service);
      await service.start();
      while (!(await fetch(`${service.url}/readyz`)).ok) await sleep(100);
      return service;
    };
    try {
      return await work({ env, db, serve });
    } finally {
      await Promise.all([db.end(), ...services.map((service) => service.stop('SIGTERM'))]);
      await this.admin.query(`drop database ${name}`);
    }
  }

  /** What a command prints with --json. The bare environment keeps out NODE_OPTIONS, and with it any heap flag. */
  async cli(args, env = {}) {
    const options = { env, maxBuffer: 2 ** 30 };
    return JSON.parse(
      (await promisify(execFile)(process.execPath, [...this.nodeFlags, this.command, ...args, '--json'], options))
        .stdout,
    );
  }
}

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  return client;
}
