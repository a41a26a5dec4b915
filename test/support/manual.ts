import { readFileSync } from 'node:fs';

const DOCS = new URL('../../docs/', import.meta.url);

/** Those of the names that have no table row in the given page of docs/. */
export function withoutRow(page, names) {
  const rows = readFileSync(new URL(page, DOCS), 'utf8').match(/^\|.*/gm);
  return names.filter((name) => !rows.some((row) => row.includes(`\`${name}\``)));
}
