// Writing the same turns through Probative, and with COPY.
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { chunksOf } from '#lib/domain/events';
import { campaignsOfTurns } from './data.js';
import { rateOf } from './figures.js';
import { projected } from './grow.js';
import { inParallel, store } from './http.js';

export const WRITERS = 4;
const TURNS_A_REQUEST = 2000;

export const PLAIN_TABLE = 'create table plain (key text unique, line text)';

/** In COPY's text format, each under its natural key. The turns hold no tab or backslash. */
export function copyRows(lines) {
  return lines.map((line) => {
    const { campaign_id, turn_id } = JSON.parse(line);
    return `${campaign_id}/${turn_id}\t${line}\n`;
  });
}

const buffersOf = (lines, joint) =>
  [...chunksOf(lines, TURNS_A_REQUEST)].map((chunk) => Buffer.from(chunk.join(joint)));

export async function copyRate(db, lines, rows = copyRows(lines)) {
  const chunks = buffersOf(rows, '');
  await db.query(PLAIN_TABLE);
  const rate = await rateOf(lines.length, () =>
    pipeline(Readable.from(chunks), db.query(copyFrom('copy plain from stdin'))),
  );
  await db.query('drop table plain');
  return rate;
}

/** Until the stored figures hold every turn. */
export function ingestRate(server, db, lines) {
  const bodies = buffersOf(lines, '\n');
  return rateOf(lines.length, async () => {
    await inParallel(WRITERS, bodies, (body) => store(server, body));
    await projected(db);
  });
}

/** A service runs for days, so its first seconds, before the code is compiled, are not measured. */
export const warmUp = (server, db, turns) => ingestRate(server, db, campaignsOfTurns(turns / 4, 100_000).flat());
