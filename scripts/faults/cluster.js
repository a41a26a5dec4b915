import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { onExit } from '../lib/lifecycle.js';
import { freePort } from '../services/free-port.js';
import { runSql } from './databases.js';
import { Service } from './service.js';
import { until } from './until.js';

export const SESSION_TIMEOUT_MS = 4000;
export const TOPIC = 'faults';

/** Two ingest processes, a changing number of projectors, one API and its witness. Speech is sealed. */
export class Cluster {
  #services = [];
  /** All that the API was seen to sign. */
  pins = '';

  constructor(command, databases, kafka) {
    const folder = mkdtempSync(join(tmpdir(), 'probative-cluster-'));
    onExit(() => rmSync(folder, { recursive: true, force: true }));
    Object.assign(this, { command, databases, kafka, folder });
    this.env = {
      DATABASE_URL: databases.url,
      KAFKA_BROKERS: kafka.brokers,
      KAFKA_TOPIC: TOPIC,
      KAFKA_SESSION_TIMEOUT_MS: String(SESSION_TIMEOUT_MS),
      PROBATIVE_WAIT_TIMEOUT_MS: '2000',
      PROBATIVE_SPEECH_KEY_FILE: this.path('speech.key'),
    };
  }

  path = (name) => join(this.folder, name);

  cli = async (args, env = {}) =>
    (await promisify(execFile)(process.execPath, [this.command, ...args], { env })).stdout;

  create(role, env = {}, args = undefined) {
    const service = new Service(this.command, role, { ...this.env, ...env }, args);
    this.#services.push(service);
    return service;
  }

  async start() {
    const signing = { PROBATIVE_SIGNING_KEY_FILE: this.path('signing.key') };
    const patient = { ...this.env, ...signing, PROBATIVE_WAIT_TIMEOUT_MS: '60000' };
    await this.cli(['keys', 'rotate'], patient);
    await this.cli(['keys', 'rotate-speech'], patient);
    this.ingests = [this.create('ingest'), this.create('ingest')];
    this.projectors = [this.create('projector'), this.create('projector')];
    await Promise.all(this.#services.map((service) => service.start()));

    writeFileSync(this.path('operator.key'), await this.cli(['keys', 'public'], patient));
    const own = [
      '--log-key',
      this.path('operator.key'),
      '--data-dir',
      this.path('witness'),
      '--port',
      String(await freePort()),
    ];
    this.witness = this.create('witness', {}, ['witness', ...own]);
    const { verifierKey, url } = await this.witness.start();
    this.api = this.create('api', {
      ...signing,
      PROBATIVE_WITNESSES: `${verifierKey}=${url}`,
      PROBATIVE_WITNESS_SECONDS: '1',
    });
    await this.api.start();
  }

  crashes = () => this.#services.flatMap((service) => service.crashes);

  async untilLedgerGrows() {
    let first;
    await until('the ledger to grow', async () => {
      // The API's own cosignatures would make it grow with no writer.
      const query = "select count(*)::int from ledger_events where submitter <> 'probative'";
      const [{ count }] = await runSql(this.databases.primary.url, query);
      return count > (first ??= count);
    });
  }

  async pin() {
    await until('signed checkpoints', async () => {
      const reply = await fetch(`${this.api.url}/v1/checkpoints`);
      const text = await reply.text();
      if (!reply.ok) throw new Error(text);
      return (this.pins += text);
    });
  }

  /** Strikes while projectors are held in the middle of a batch, which chance alone would seldom hit. */
  async midBatch(strike) {
    const client = new pg.Client(this.databases.primary.url).on('error', () => undefined);
    await client.connect();
    await client.query('begin; lock table ledger_events in share mode');
    await until('a projector to begin a batch', async () => {
      const waiting = "select from pg_locks where relation = 'ledger_events'::regclass and not granted";
      return (await client.query(waiting)).rowCount > 0;
    });
    await strike();
    await client.end();
  }
}

export const untilCaughtUp = (api) =>
  until(
    'the projectors to catch up',
    async () => (await api.ask('{ ledger { lag { events } } }')).ledger.lag.events === 0,
  );
