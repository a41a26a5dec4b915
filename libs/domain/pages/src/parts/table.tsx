import type { ComponentChildren, VNode } from 'preact';

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ComponentChildren;
  /** `number` aligns right, and `prose` keeps a readable width. A function gives each cell its own class. */
  kind?: 'number' | 'prose' | 'nowrap' | ((row: Row) => string | undefined);
}

interface Props<Row> {
  /** Names it for a screen reader. */
  label: string;
  rows: readonly Row[];
  /** The first heads each row. */
  columns: Column<Row>[];
  /** Said in place of a table with no row. */
  empty?: ComponentChildren;
  isBad?: (row: Row) => boolean;
  /** Its cells are short, so it stays a table on a phone. */
  compact?: boolean;
}

/** On a phone each row becomes a card, with its columns' names. One that is too wide scrolls, by keyboard too. */
export function Table<Row>({ label, rows, columns, empty, isBad, compact = false }: Props<Row>): VNode {
  if (rows.length === 0) return <p class="none">{empty}</p>;
  return (
    <div class="scroll" role="group" aria-label={label} tabIndex={0}>
      <table class={compact ? 'compact' : 'cards'}>
        <thead>
          <tr>
            {columns.map(({ name, kind }) => (
              <th scope="col" class={kind === 'number' ? kind : undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr class={isBad?.(row) ? 'bad' : undefined}>
              {columns.map(({ name, cell, kind }, i) => {
                const style = typeof kind === 'function' ? kind(row) : kind;
                return i === 0 ? (
                  <th scope="row" class={style}>
                    {cell(row)}
                  </th>
                ) : (
                  <td class={style} data-name={compact ? undefined : name}>
                    {cell(row)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
