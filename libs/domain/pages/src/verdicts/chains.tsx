import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { figure, groupBy, signed } from '#lib/domain/events';
import type { Chain, Figures } from '#lib/domain/graphql';
import { To, type Place } from '../frame/links.js';
import { Chart, seriesColour } from '../parts/chart.js';
import { Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None } from '../parts/values.js';
import { describeLinks, METRICS, whyUnknown } from './figure-wording.js';
import { UNKNOWN } from './wording.js';

const LONGEST_LABEL = 7;

function Effects({ name, chains }: { name: string; chains: Chain[] }): VNode | null {
  const links = chains.flatMap(({ scenario, links: own }) =>
    own.map(({ control, effect }, i) => ({ scenario, control, colour: seriesColour(i), ...effect })),
  );
  const known = links.filter(({ delta }) => delta !== undefined);
  if (known.length === 0) return null;
  const place = { fy: 'scenario', y: 'control' };
  return (
    <Chart
      label={`${name}: the effect against each control arm, with its range`}
      draw={(plot) => ({
        width: 400,
        height: 50 + links.length * 17 + chains.length * 8,
        marginTop: 5,
        marginBottom: 40,
        marginLeft: 90,
        marginRight: 90,
        x: {
          domain: [-1, 1],
          ticks: 5,
          tickFormat: signed,
          grid: true,
          inset: 10,
          label: 'Treatment minus control',
          labelAnchor: 'center',
          labelArrow: 'none',
        },
        y: { domain: uniq(links.map(({ control }) => control)), axis: null },
        fy: { domain: chains.map(({ scenario }) => scenario), axis: null, padding: 0.18 },
        color: { type: 'identity' },
        marks: [
          plot.axisFy({ anchor: 'left', label: null, lineWidth: LONGEST_LABEL, textOverflow: 'ellipsis' }),
          plot.axisY({ anchor: 'right', label: null, tickSize: 0, lineWidth: LONGEST_LABEL, textOverflow: 'ellipsis' }),
          plot.ruleX([0]),
          plot.ruleY(known, { ...place, x1: 'min', x2: 'max', stroke: 'colour', strokeWidth: 2 }),
          plot.dot(known, { ...place, x: 'delta', fill: 'colour', r: 4 }),
          plot.text(
            links.filter(({ delta }) => delta === undefined),
            { ...place, x: -0.5, text: () => UNKNOWN, fontStyle: 'italic' },
          ),
        ],
      })}
    />
  );
}

/** It leads to the runs of the arm. */
const ranged = (cell: Place, value: string, min: string, max: string): VNode => (
  <>
    <To place={cell}>{value}</To>
    <span class="range faint">{`${min} to ${max}`}</span>
  </>
);

export function Chains({
  campaign,
  attribution,
  cells,
  treatment,
}: Figures & { campaign: string; treatment?: string }): VNode | null {
  if (attribution.length === 0) return null;
  if (cells.every(({ n }) => n === 0))
    return (
      <Section title="Attribution chains">
        <p class="none">Every run is excluded, so every effect is unknown.</p>
      </Section>
    );
  const cellOf = (scenario: string, arm = ''): Place => ({ page: 'cell', campaign, scenario, arm });
  return (
    <Section title="Attribution chains">
      <p class="faint">Each row gives {describeLinks(attribution)}</p>
      {[...groupBy(attribution, ({ metric }) => metric)].map(([metric, chains]) => {
        const [name, field] = METRICS[metric];
        const treated = ({ scenario }: Chain): VNode => {
          const rate = cells.find((cell) => cell.scenario === scenario && cell.arm === treatment)?.[field];
          return rate ? (
            ranged(cellOf(scenario, treatment), figure(rate.mean), figure(rate.min), `${figure(rate.max)}, n=${rate.n}`)
          ) : (
            <None>{UNKNOWN}</None>
          );
        };
        const effects = chains[0].links.map(({ control }, i): Column<Chain> => ({
          name: `vs ${control}`,
          kind: 'number',
          cell: ({ scenario, links }) => {
            const effect = links[i]?.effect;
            return effect ? (
              ranged(cellOf(scenario, control), signed(effect.delta), signed(effect.min), signed(effect.max))
            ) : (
              <None>{UNKNOWN}</None>
            );
          },
        }));
        return (
          <details open={metric === 'GROUNDING_RATE'}>
            <summary>
              <strong>{name}</strong>
            </summary>
            <div class="beside">
              <Effects name={name} chains={chains} />
              <div>
                <Table
                  label={`${name}: effects`}
                  rows={chains}
                  compact
                  columns={[
                    {
                      name: 'Scenario',
                      cell: ({ scenario }) => <To place={{ page: 'runs', campaign, scenario }}>{scenario}</To>,
                    },
                    { name: treatment ?? 'treatment', kind: 'number', cell: treated },
                    ...effects,
                  ]}
                />
                {whyUnknown(chains).map((why) => (
                  <p class="faint">{why}</p>
                ))}
              </div>
            </div>
          </details>
        );
      })}
    </Section>
  );
}
