import { sql, type RawBuilder } from 'kysely';
import { foldName, isName, releaseOfRef } from '#lib/domain/events';

export interface CampaignFilter {
  release?: string | null;
  framework?: string | null;
  transport?: string | null;
  finished?: boolean | null;
  passed?: boolean | null;
  withdrawn?: boolean | null;
  withoutRelease?: boolean | null;
}

export type Columns = Record<string, string | number | boolean | null | undefined>;

/** Only names are stored, so other text matches nothing. It must not reach Postgres, which refuses NUL. */
export const canMatch = (...values: Columns[string][]): boolean =>
  values.every((value) => typeof value !== 'string' || isName(value));

/** Each column that has a value must equal it. */
export function allEqual(columns: Columns): RawBuilder<boolean> {
  const conditions = Object.entries(columns).flatMap(([column, value]) => {
    if (value == null) return [];
    return canMatch(value) ? sql`${sql.ref(column)} = ${value}` : sql`false`;
  });
  return sql`${sql.join([sql`true`, ...conditions], sql` and `)}`;
}

export const campaignColumns = ({
  release,
  framework,
  transport,
  finished,
  passed,
  withdrawn,
}: CampaignFilter): Columns => ({
  release: release && releaseOfRef(release),
  framework: framework && foldName(framework),
  transport: transport && foldName(transport),
  finished,
  passed,
  withdrawn,
});

export const isAnyOf = (column: string, ids: readonly string[]): RawBuilder<boolean> =>
  sql`${sql.ref(column)} = any(${ids.filter(isName)}::text[])`;
