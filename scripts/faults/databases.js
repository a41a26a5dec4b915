import pg from 'pg';
import { start as startPooler } from '../services/pgbouncer.js';
import { start as startPostgres } from '../services/postgres.js';
import { mountDisk } from './disk.js';
import { startProxy } from './proxy.js';
import { until } from './until.js';

const DISK_MIB = 1536;
const SETTINGS = {
  synchronous_standby_names: '*',
  wal_keep_size: '128MB',
  max_wal_size: '256MB',
  wal_retrieve_retry_interval: 500,
};

export async function runSql(url, text) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A primary and its synchronous standby. Services reach them through a proxy, and then PgBouncer. */
export class Databases {
  static async start({ fullDisks }) {
    const databases = new Databases();
    const [first, second] = fullDisks ? [mountDisk(DISK_MIB), mountDisk(DISK_MIB)] : [];
    databases.primary = { ...(await startPostgres({ settings: SETTINGS, within: first?.path })), disk: first };
    await databases.#addStandby(second);
    databases.pooler = await startPooler(databases.primary.url);
    databases.proxy = await startProxy(databases.pooler.port);
    databases.url = Object.assign(new URL(databases.primary.url), { port: databases.proxy.port }).href;
    return databases;
  }

  async #addStandby(disk) {
    const server = await startPostgres({ settings: SETTINGS, standbyOf: this.primary.url, within: disk?.path });
    this.standby = { ...server, disk };
    await this.untilReplicated();
  }

  untilReplicated() {
    return until('a synchronous standby', async () => {
      const query = "select from pg_stat_replication where sync_state = 'sync' and state = 'streaming'";
      return (await runSql(this.primary.url, query)).length > 0;
    });
  }

  /** After the primary has died. Services meet the standby while it is still read-only, as behind a name that moves first. */
  async failOver(whileReadOnly) {
    const lost = this.primary;
    this.primary = this.standby;
    this.pooler.pointAt(this.primary.url);
    await whileReadOnly();
    await runSql(this.primary.url, 'select pg_promote()');
    await lost.stop();
    await this.#addStandby(lost.disk);
  }

  async create(name) {
    await runSql(this.primary.url, `create database ${name}`);
    return Object.assign(new URL(this.url), { pathname: `/${name}` }).href;
  }
}
