import { sum, uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, DAY_MS, groupBy, whole } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { CONTROLS } from '#lib/domain/policy';
import { To } from '../frame/links.js';
import { Chart, seriesColour } from '../parts/chart.js';
import { Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None } from '../parts/values.js';

export const DAYS_QUERY =
  gql(`query ($from: String, $to: String, $actor: String, $policyVersion: String, $after: String) {
  page: policyDistribution(from: $from, to: $to, actor: $actor, policyVersion: $policyVersion,
    groupBy: [DAY, POLICY_VERSION], after: $after) {
    nodes { day policyVersion turns violations { control count } } pageInfo { hasNextPage endCursor } } }`);

/** One UTC day under one version. A day with no turn has none. */
type PolicyDay = ResultOf<typeof DAYS_QUERY>['page']['nodes'][number];

const MAX_OPEN_ROWS = 20;
const NO_VERSION = 'no policy version';

/** Another system may name any number of controls, so they share one row. */
const rowOf = (control: string): string => CONTROLS.find((known) => known === control) ?? 'others';

const violationsOf = ({ violations }: PolicyDay, control: string): number =>
  sum(violations.filter((violation) => rowOf(violation.control) === control).map(({ count }) => count));

/** The scales are those of `all`, so that versions can be compared. */
function VersionChart({ days, all, controls }: { days: PolicyDay[]; all: PolicyDay[]; controls: string[] }): VNode {
  const [first, last] = [Date.parse(all[0]?.day ?? ''), Date.parse(all.at(-1)?.day ?? '')];
  const span = (last - first) / DAY_MS + 1;
  const highest = all.reduce(
    (most, day) => Math.max(most, ...controls.map((control) => violationsOf(day, control))),
    1,
  );
  const step = Math.ceil(span / 4);
  const ticks = Array.from({ length: Math.ceil(span / step) }, (_, i) => new Date(first + i * step * DAY_MS));
  const points = days.flatMap((day) =>
    controls.map((control, i) => ({
      day: new Date(day.day ?? ''),
      control,
      count: violationsOf(day, control),
      colour: seriesColour(i),
    })),
  );
  const at = { x: 'day', y: 'count', fy: 'control' };
  return (
    <Chart
      label="Violations in turns a day, in one row for each control. The table below gives the figures."
      draw={(plot) => ({
        width: 360,
        height: 40 + 52 * controls.length,
        marginLeft: 40,
        marginRight: 62,
        x: {
          type: 'utc',
          domain: [first - DAY_MS / 2, last + DAY_MS / 2],
          ticks,
          tickFormat: span > 300 ? '%Y-%m' : '%-d %b',
          label: null,
        },
        y: { domain: [0, highest], ticks: [0, highest], tickFormat: 'd', grid: true, label: null },
        fy: { domain: controls, label: null, padding: 0.35 },
        color: { type: 'identity' },
        marks: [
          plot.ruleX(points, { ...at, stroke: 'colour', strokeWidth: Math.max(1, Math.min(16, 180 / span)) }),
          plot.dot(
            points.filter(({ count }) => count === 0),
            { ...at, r: 2.5, strokeWidth: 1, fill: 'var(--paper)', stroke: 'currentColor' },
          ),
        ],
      })}
    />
  );
}

export function ViolationsOverTime({ days, actor }: { days: PolicyDay[]; actor?: string }): VNode {
  if (days.length === 0) return <p class="none">No turn matches this filter, so there is nothing to count.</p>;
  const seen = days.flatMap(({ violations }) => violations.map(({ control }) => rowOf(control)));
  const controls = uniq([...CONTROLS, ...seen]);
  return (
    <>
      <p>
        A bar counts the violations in the turns of the calls that began on a UTC day. A ring is a day with turns and no
        violation on record. A day with no turn has no mark.
      </p>
      <p class="faint">
        IDG-01 is disclosure, PDX-01 protected data, DBC-01 deception, EIT-01 escalation to a person, and ATR-01 audit
        fields. These are the violations as decided: reviews do not change them, and a replay may find others.
      </p>
      <div class="columns">
        {[...groupBy(days, ({ policyVersion }) => policyVersion ?? '')].map(([version, own]) => (
          <Section card title={version || NO_VERSION}>
            <p class="faint">
              {countOf(sum(own.flatMap(({ violations }) => violations.map(({ count }) => count))), 'violation')} in{' '}
              {countOf(sum(own.map(({ turns }) => turns)), 'turn')}
            </p>
            <VersionChart days={own} all={days} controls={controls} />
          </Section>
        ))}
      </div>
      <details open={days.length <= MAX_OPEN_ROWS}>
        <summary>The same figures, for each day and version that has a turn</summary>
        <Table
          label="Violations by day, version and control"
          rows={days.toReversed()}
          columns={[
            {
              name: 'Day',
              kind: 'nowrap',
              cell: ({ day, policyVersion }) => (
                <To
                  place={{ page: 'calls', from: day ?? '', to: day ?? '', actor, version: policyVersion ?? undefined }}
                >
                  {day}
                </To>
              ),
            },
            {
              name: 'Version',
              cell: ({ policyVersion }) => policyVersion ?? <None>{NO_VERSION}</None>,
            },
            { name: 'All turns', kind: 'number', cell: ({ turns }) => whole(turns) },
            ...controls.map((name): Column<PolicyDay> => ({
              name: `${name} in turns`,
              kind: 'number',
              cell: (day) => whole(violationsOf(day, name)),
            })),
          ]}
        />
      </details>
    </>
  );
}
