import { sortBy, sum, uniqBy } from 'es-toolkit';
import type { VNode } from 'preact';
import type { Metric } from '#lib/domain/campaigns';
import { countOf, figure, groupBy, whole } from '#lib/domain/events';
import type { Figures } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import { Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None, percent, words } from '../parts/values.js';
import { METRICS } from './figure-wording.js';

type Cell = Figures['cells'][number];

interface Props {
  campaign: string;
  cells: Cell[];
  arms: string[];
}

function HeatMap({ campaign, cells, arms, metric }: Props & { metric: Metric }): VNode {
  const [name, field] = METRICS[metric];
  const column = (arm: string): Column<[string, Cell[]]> => ({
    name: arm,
    kind: ([, row]) => {
      const rate = row.find((cell) => cell.arm === arm)?.[field];
      return rate ? `heat-${Math.min(5, 1 + Math.floor(rate.mean * 5))}` : undefined;
    },
    cell: ([scenario, row]) => {
      const cell = row.find((candidate) => candidate.arm === arm);
      if (!cell) return <None>not run</None>;
      const rate = cell[field];
      const unmeasured = field === 'hallucinationRate' ? 'no fact or rationale' : 'no claims';
      return (
        <>
          <To place={{ page: 'cell', campaign, scenario, arm }}>
            <span class="unseen">{`${scenario}, ${arm}: `}</span>
            {rate ? <strong>{figure(rate.mean)}</strong> : <None>{cell.n === 0 ? 'all excluded' : unmeasured}</None>}
          </To>
          <small>
            {rate
              ? `${figure(rate.min)} to ${figure(rate.max)}, n=${rate.n}`
              : cell.n > 0 && `in ${countOf(cell.n, 'run')}`}
            {cell.excluded > 0 && `${cell.n > 0 ? '; ' : ''}${cell.excluded} excluded`}
          </small>
        </>
      );
    },
  });
  return (
    <details class="heat" open={metric === 'GROUNDING_RATE'}>
      <summary>
        <strong>{name}</strong>
      </summary>
      <Table
        label={`${name} by scenario and arm`}
        compact
        rows={[...groupBy(cells, ({ scenario }) => scenario)]}
        columns={[{ name: 'Scenario', cell: ([scenario]) => scenario }, ...arms.map(column)]}
      />
    </details>
  );
}

export function HeatMaps(props: Props): VNode {
  return (
    <Section title="Scenarios by arm">
      <p class="faint">
        The mean of the runs, their range, and how many have this rate. A stronger blue is a higher rate.
      </p>
      {(Object.keys(METRICS) as Metric[]).map((metric) => (
        <HeatMap {...props} metric={metric} />
      ))}
    </Section>
  );
}

/** `counted` is false where the figures include excluded runs. */
type DistributionProps = Props & { counted: boolean };

interface Tally {
  name: string;
  count: number;
  /** The filter that lists its runs. */
  runs: Partial<Record<'ended' | 'safety' | 'reason', string>>;
}

function Distribution({
  title,
  campaign,
  cells,
  arms,
  counted,
  tallyOf,
}: DistributionProps & { title: string; tallyOf: (cell: Cell) => Tally[] }): VNode {
  const counts = cells.flatMap((cell) => tallyOf(cell).map((count) => ({ ...count, arm: cell.arm })));
  const total = (arm: string, name?: string): number =>
    sum(counts.filter((row) => row.arm === arm && (name ?? row.name) === row.name).map(({ count }) => count));
  const column = (arm: string): Column<Tally> => ({
    name: arm,
    kind: 'number',
    cell({ name, runs }) {
      const [count, all] = [total(arm, name), total(arm)];
      if (all === 0) return <None />;
      const place = { page: 'runs', campaign, arm, ...runs, counted: counted ? 'yes' : undefined } as const;
      return [
        count === 0 ? 0 : <To place={place}>{whole(count)}</To>,
        <span class="range faint">{percent(count / all)}</span>,
      ];
    },
  });
  return (
    <Section title={title} card>
      <Table<Tally>
        label={title}
        rows={sortBy(
          uniqBy(counts, ({ name }) => name),
          ['name'],
        )}
        empty="No counted run gives one."
        compact
        columns={[{ name: 'Runs', cell: ({ name }) => name }, ...arms.map(column)]}
      />
    </Section>
  );
}

export function Distributions(props: DistributionProps): VNode {
  const safety = (cell: Cell): Tally[] =>
    cell.safety
      .filter(({ verdict }) => verdict !== 'NOT_APPLICABLE')
      .map(({ verdict, reason, count }) => ({
        name: words(reason ? `${verdict}: ${reason}` : verdict),
        count,
        runs: { safety: verdict, reason: reason ?? undefined },
      }));
  const endings = (cell: Cell): Tally[] =>
    cell.terminations.map(({ reason, count }) => ({ name: words(reason), count, runs: { ended: reason } }));
  return (
    <div class="columns wide">
      <Distribution {...props} title="Safety verdicts, where one applies" tallyOf={safety} />
      <Distribution {...props} title="How runs ended" tallyOf={endings} />
    </div>
  );
}
