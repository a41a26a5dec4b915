import { sql, type Migration } from 'kysely';

const statements = [
  `create schema vault`,
  `create table vault.master_keys (id text collate "C" primary key)`,
  // An erased key keeps its row, so that its owner cannot be given another.
  `create table vault.data_keys (
    id uuid primary key,
    owner text collate "C" not null unique,
    master text collate "C" references vault.master_keys,
    wrapped bytea,
    published boolean not null default false
  )`,
  `create table vault.topic_offsets (topic text primary key, next_offset bigint not null)`,

  // With no default, a process of an earlier version that is still running can record nothing more.
  `alter table ledger_events add column key_id uuid, add column content_hash bytea not null default ''`,
  `alter table ledger_events add column facts text`,
  `alter table ledger_events alter column content_hash drop default`,
  // Sealed data does not compress, so by default every trace would be moved out of its row, into chunks with an index.
  `alter table ledger_events alter column data set storage main`,
  `create index ledger_events_unsealed on ledger_events (stream)
    where key_id is null and (type = 'probative.rejection' or (stream ^@ 'session/'
      and type not in ('probative.erasure', 'probative.session.remains', 'probative.session.subject')))`,
  `create index ledger_events_erasures on ledger_events (shard, position) where type = 'probative.erasure'`,
  `create index ledger_events_privacy on ledger_events (type, identity) where stream = 'privacy'`,
  `create index ledger_events_subjects on ledger_events (identity) where type = 'probative.session.subject'`,

  // Sealing in place is the one change that an event may undergo, and it must leave the leaf as it was.
  `create function ledger_refuse_all_but_sealing() returns trigger language plpgsql as $$
  begin
    if tg_op = 'UPDATE' and current_setting('probative.sealing', true) = 'on' then return null; end if;
    raise exception 'The ledger is append-only: % on % is refused', tg_op, tg_table_name using errcode = '42501';
  end $$`,
  `create or replace trigger append_only before update or delete or truncate on ledger_events
    for each statement execute function ledger_refuse_all_but_sealing()`,
  `create trigger sealed_once before update on ledger_events for each row
    when (current_setting('probative.sealing', true) = 'on'
      and (old.key_id is not null or new.key_id is null or new.leaf_hash <> old.leaf_hash))
    execute function ledger_refuse_change()`,
];

export const vault: Migration = {
  async up(db) {
    for (const statement of statements) await sql.raw(statement).execute(db);
  },
};
