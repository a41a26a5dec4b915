import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { whole } from '#lib/domain/events';
import type { CallRatesData } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import { Table, type Column } from '../parts/table.js';
import { None, percent } from '../parts/values.js';
import { NO_ACTOR, rateNotes } from '../text/calls.js';
import { CALL_LISTS, UNNAMED_ACTOR, type CallList, type CallParams } from './call-filter.js';
import type { RateGroups } from './read-rates.js';

interface Row extends CallRatesData {
  name: string | VNode;
  /** The list of all its calls. */
  params: CallParams;
}

const APART = {
  'not-fully-read': 'notFullyRead',
  'violated-not-fully-read': 'violatedNotFullyRead',
  rejected: 'rejected',
  withdrawn: 'withdrawn',
  'under-review': 'underReview',
  unapproved: 'reviewedWithoutApproval',
} as const satisfies Partial<Record<CallList, keyof CallRatesData>>;

function Count({ count, ...params }: CallParams & { count: number; show: CallList }): VNode {
  return count === 0 ? <>0</> : <To place={{ page: 'calls', ...params }}>{whole(count)}</To>;
}

function Share({ row, control, asReviewed = false }: { row: Row; control?: string; asReviewed?: boolean }): VNode {
  if (row.judged === 0)
    return (
      <span class="nowrap">
        <None />
      </span>
    );
  const own = control === undefined ? row : row.controls.find((each) => each.control === control);
  const [count, rate] = asReviewed ? [own?.violatedAsReviewed, own?.rateAsReviewed] : [own?.violated, own?.rate];
  return (
    <span class="nowrap">
      <Count
        {...row.params}
        count={count ?? 0}
        show={asReviewed ? 'violated-as-reviewed' : 'violated'}
        control={control}
      />{' '}
      ({percent(rate ?? 0)})
    </span>
  );
}

function controlColumn(control: string): Column<Row> {
  const isChanged = ({ controls }: Row): boolean =>
    controls.some((own) => own.control === control && own.violated !== own.violatedAsReviewed);
  return {
    name: control,
    kind: 'number',
    cell: (row) => [
      <Share row={row} control={control} />,
      isChanged(row) && (
        <span class="range">
          as reviewed <Share row={row} control={control} asReviewed />
        </span>
      ),
      row.controls.some((own) => own.control === control && own.caveat) && <span class="range">with a caveat</span>,
    ],
  };
}

export function RatesMeaning(): VNode {
  return (
    <p class="faint">
      Each figure counts calls, and a rate is a share of the judged calls: those that were read in full. A call with two
      actors is in the rows of both, each with its own violations. IDG-01 is disclosure, PDX-01 protected data, DBC-01
      deception, EIT-01 escalation to a person, and ATR-01 audit fields.
    </p>
  );
}

/** One period's rates. In the console, each count leads to its calls. */
export function RatesView({ byActor, total, from, to }: RateGroups & Pick<CallParams, 'from' | 'to'>): VNode {
  const rows: Row[] = [
    ...(byActor.length === 1 ? [] : total).map((rates) => ({
      ...rates,
      name: <strong>All actors</strong>,
      params: { from, to },
    })),
    ...byActor.map((rates) => ({
      ...rates,
      name: rates.actor ?? <None>{NO_ACTOR}</None>,
      params: { from, to, actor: rates.actor ?? UNNAMED_ACTOR },
    })),
  ];
  const actor: Column<Row> = { name: 'Actor', cell: ({ name }) => name };
  const apart = (Object.keys(APART) as (keyof typeof APART)[]).filter((list) => rows.some((row) => row[APART[list]]));
  const notes = rows[0] ? rateNotes(rows[0]) : [];
  return (
    <>
      <Table
        label="Rates"
        rows={rows}
        empty="No call began in that period."
        columns={[
          actor,
          {
            name: 'Calls judged',
            kind: 'number',
            cell: (row) => <Count {...row.params} count={row.judged} show="judged" />,
          },
          { name: 'Violated, as decided', kind: 'number', cell: (row) => <Share row={row} /> },
          { name: 'Violated, as reviewed', kind: 'number', cell: (row) => <Share row={row} asReviewed /> },
          ...uniq(rows.flatMap(({ controls }) => controls.map(({ control }) => control))).map(controlColumn),
        ]}
      />
      {notes.length > 0 && <p>{notes.join(' ')}</p>}
      {apart.length > 0 && (
        <Table
          label="Calls counted apart"
          rows={rows}
          columns={[
            actor,
            ...apart.map((list): Column<Row> => ({
              name: CALL_LISTS[list].label,
              kind: 'number',
              cell: (row) => <Count {...row.params} count={row[APART[list]]} show={list} />,
            })),
          ]}
        />
      )}
    </>
  );
}
