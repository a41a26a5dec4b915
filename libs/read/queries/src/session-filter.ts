import { compact } from 'es-toolkit';
import { sql, type RawBuilder } from 'kysely';
import { parseTime, ProbativeError } from '#lib/domain/events';
import { textArray } from '#lib/write/ledger';
import type { CallStanding } from '#lib/domain/policy';
import { tagsOfFilter, type TagFilter } from '#lib/read/projections';
import { canMatch } from './filters.js';

/** Both ends are included. */
export interface Period {
  from?: string | null;
  to?: string | null;
}

export interface SessionFilter extends Period, TagFilter {
  id?: string | null;
  standing?: CallStanding | null;
  /** Only the sessions that have an actor, and none but these. */
  party?: string[];
}

const DAY_ENDS = { from: 'T00:00:00.000Z', to: 'T23:59:59.999Z' };

/** A month's first day or its last. Any other text is as it was. */
function dayOf(text: string, end: keyof Period): string {
  const [, year, month] = /^(\d{4})-(0[1-9]|1[0-2])$/.exec(text) ?? [];
  if (!month) return text;
  return `${text}-${end === 'from' ? '01' : new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate()}`;
}

/** The period's ends as UTC times. A day or a month stands for the whole of it. */
export function boundsOf(period: Period, accepts: 'days' | 'days and times'): { from: string; to: string } {
  const bound = (end: keyof Period, open: string): string => {
    const text = period[end] ?? open;
    const time = parseTime(dayOf(text, end) + DAY_ENDS[end]) ?? (accepts === 'days' ? null : parseTime(text));
    if (time !== null) return time;
    const times = accepts === 'days' ? '' : ', or a time such as 2026-05-03T05:11:07Z';
    throw new ProbativeError('BAD_INPUT', `\`${end}\` must be a day such as 2026-05-03, or a month${times}.`);
  };
  const [from, to] = [bound('from', '1000-01-01'), bound('to', '9999-12-31')];
  if (from > to) throw new ProbativeError('BAD_INPUT', '`from` is later than `to`.');
  return { from, to };
}

export function sessionCondition(filter: SessionFilter): RawBuilder<boolean> {
  const { from, to } = boundsOf(filter, 'days and times');
  if (!canMatch(filter.id, filter.actor, filter.policyVersion, filter.violatedControl)) return sql`false`;
  const tags = tagsOfFilter(filter);
  const period = sql<boolean>`standing = ${filter.standing ?? 'COUNTED'} and began_at between ${from}::timestamptz and ${to}::timestamptz`;
  const conditions = compact([
    period,
    filter.id != null && sql`id = ${filter.id}`,
    tags.length > 0 && sql`tags @> ${textArray(tags)}`,
    filter.party &&
      sql`tags && ${textArray(filter.party.flatMap((actor) => tagsOfFilter({ actor })))} and actors <@ ${textArray(filter.party)}`,
  ]);
  return sql`${sql.join(conditions, sql` and `)}`;
}
