// pg_dump cannot reach PGlite, and its output needs psql. This writes statements that any driver can send as one text.
import { isUtf8 } from 'node:buffer';
import { sql } from 'kysely';

const OURS = `n.nspname !~ '^(pg_|information_schema$)'`;
const RELATIONS = `pg_class c join pg_namespace n on n.oid = c.relnamespace`;
const TABLE = `format('%I.%I', n.nspname, c.relname)`;

const BEFORE_ROWS = [
  `select format('create schema %I', nspname) from pg_namespace n where ${OURS} and nspname <> 'public'`,
  `select pg_get_functiondef(p.oid) from pg_proc p join pg_namespace n on n.oid = pronamespace where ${OURS}`,
  `select format(E'create table %s (\\n%s\\n)', ${TABLE}, string_agg(concat(
      '  ', quote_ident(attname), ' ', format_type(atttypid, atttypmod),
      (select ' collate ' || quote_ident(collname) from pg_collation where oid = attcollation and collname <> 'default'),
      (select ' default ' || pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = c.oid and adnum = attnum),
      case when attnotnull then ' not null' end), E',\\n' order by attnum))
    from ${RELATIONS} join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped
    where ${OURS} and relkind = 'r' group by n.nspname, c.relname`,
];

const constraints = (
  which,
) => `select format('alter table %s add constraint %I %s', ${TABLE}, conname, pg_get_constraintdef(k.oid))
  from ${RELATIONS} join pg_constraint k on conrelid = c.oid where ${OURS} and ${which}`;

const AFTER_ROWS = [
  constraints(`contype not in ('n', 'f')`),
  constraints(`contype = 'f'`),
  `select format('alter table %s alter column %I set storage main', ${TABLE}, attname)
    from ${RELATIONS} join pg_attribute on attrelid = c.oid join pg_type t on t.oid = atttypid
    where ${OURS} and relkind = 'r' and attstorage = 'm' and typstorage <> 'm'`,
  `select pg_get_indexdef(c.oid) from ${RELATIONS}
    where ${OURS} and relkind = 'i' and not exists (select from pg_constraint where conindid = c.oid)`,
  `select pg_get_triggerdef(t.oid) from ${RELATIONS} join pg_trigger t on tgrelid = c.oid
    where ${OURS} and not tgisinternal`,
  `select format('create view %s as %s', ${TABLE}, rtrim(pg_get_viewdef(c.oid), ';')) from ${RELATIONS}
    where ${OURS} and relkind = 'v'`,
];

const NOT_DUMPED = `select ${TABLE} from ${RELATIONS} where ${OURS} and relkind not in ('r', 'i', 'v')
  union select typname from pg_type join pg_namespace n on n.oid = typnamespace where ${OURS} and typtype in ('d', 'e')`;

const rowsOf = async (db, text) => (await sql.raw(text).execute(db)).rows.map((row) => Object.values(row));

async function listed(db, queries) {
  const texts = [];
  for (const query of queries) texts.push(...(await rowsOf(db, query)).flat().sort());
  return texts;
}

function literal(value) {
  if (value === null) return 'null';
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  const readable = isUtf8(value) && !/[^\P{Cc}\n]/u.test(value.toString());
  return readable ? `convert_to(${literal(value.toString())}, 'UTF8')` : `'\\x${value.toString('hex')}'`;
}

async function insertion(db, table) {
  const columns = await rowsOf(
    db,
    `select quote_ident(attname), atttypid = 'bytea'::regtype from pg_attribute
      where attrelid = ${literal(table)}::regclass and attnum > 0 and not attisdropped order by attnum`,
  );
  const selected = columns.map(([name, isBytes]) => (isBytes ? name : `${name}::text`));
  const rows = await rowsOf(db, `select ${selected.join(', ')} from ${table}`);
  const values = rows.map((row) => `(${row.map(literal).join(', ')})`);
  return rows.length === 0 ? [] : [`insert into ${table} values\n${values.join(',\n')}`];
}

/** The statements that make a database's tables, functions, indexes, triggers and views. */
export const definitionsOf = (db) => listed(db, [...BEFORE_ROWS, ...AFTER_ROWS]);

export async function dumpDatabase(db) {
  const [unknown] = await listed(db, [NOT_DUMPED]);
  if (unknown) throw new Error(`The dump would lack ${unknown}. Teach scripts/freeze/sql-dump.js its kind of object.`);
  await sql`set time zone 'UTC'`.execute(db);
  const statements = await listed(db, BEFORE_ROWS);
  for (const table of await listed(db, [`select ${TABLE} from ${RELATIONS} where ${OURS} and relkind = 'r'`]))
    statements.push(...(await insertion(db, table)));
  statements.push(...(await listed(db, AFTER_ROWS)));
  return statements.map((statement) => `${statement.trimEnd()};\n`).join('\n');
}
