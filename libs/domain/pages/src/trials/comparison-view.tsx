import { uniqBy } from 'es-toolkit';
import type { VNode } from 'preact';
import { describeCell } from '#lib/domain/answers';
import { countOf, groupBy, signed, whole } from '#lib/domain/events';
import type { ComparisonData, EffectData } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, words } from '../parts/values.js';
import { EffectsPlot } from './effects-plot.js';
import { changesOf, tasksOf } from './places.js';
import { CaveatCount, Figure, joined, TrialCaveats } from './shared.js';
import {
  describeConclusion,
  describeDelta,
  describePair,
  describeSideBounds,
  describeRange,
  EFFECT_METHOD,
  pairNamer,
} from './wording.js';

const NAMED_TASKS = 10;
const PAIRS_UNFOLDED = 5;

/** Higher is not always better, so neither direction has a good or a bad colour. */
function Conclusion({ effect }: { effect: EffectData }): VNode {
  const [, why] = describeConclusion(effect).split(': ');
  return (
    <>
      {effect.conclusion === 'UNDECIDED' ? <Badge value="UNDECIDED" /> : <strong>{effect.conclusion}</strong>}
      {why && <span class="range faint">{why}</span>}
    </>
  );
}

function EffectTable({ effects }: { effects: EffectData[] }): VNode {
  const nameOf = pairNamer(effects);
  return (
    <Table
      label="Effects"
      rows={effects}
      columns={[
        {
          name: 'Score',
          cell: (effect) => [effect.score, <span class="range faint">{nameOf(effect)}</span>],
        },
        {
          name: 'Change, and 95% interval',
          kind: 'nowrap',
          cell: (effect) => [
            <strong>{describeDelta(effect)}</strong>,
            <span class="range">
              {effect.interval ? describeRange(effect.interval, signed) : <None>no interval</None>}
            </span>,
          ],
        },
        {
          name: 'Conclusion',
          cell: (effect) => [<Conclusion effect={effect} />, <CaveatCount caveats={effect.caveats} />],
        },
        { name: 'Control', kind: 'number', cell: ({ controlMean }) => <Figure value={controlMean} /> },
        { name: 'Treatment', kind: 'number', cell: ({ treatmentMean }) => <Figure value={treatmentMean} /> },
        { name: 'Paired tasks', kind: 'number', cell: ({ pairedTasks }) => whole(pairedTasks) },
      ]}
    />
  );
}

function Changed({ effect, way }: { effect: EffectData; way: 'lost' | 'gained' }): VNode | null {
  const { score, treatment } = effect;
  const { count, names } = effect[way];
  if (count === 0) return null;
  return (
    <li>
      <strong>{score}</strong>{' '}
      <To place={changesOf(effect, way)}>{`${way === 'lost' ? 'fell' : 'rose'} on ${countOf(count, 'task')}`}</To>:{' '}
      {joined(names.slice(0, NAMED_TASKS).map((task) => <To place={tasksOf(treatment, { score, task })}>{task}</To>))}
      {count > NAMED_TASKS && ` and ${whole(count - NAMED_TASKS)} more`}
    </li>
  );
}

/** The effects between two cells. */
function Pair({ effects }: { effects: [EffectData, ...EffectData[]] }): VNode {
  const [{ treatment, control }] = effects;
  const caveats = uniqBy(
    effects.flatMap((effect) => effect.caveats),
    ({ code, message }) => `${code} ${message}`,
  );
  const side = (cell: EffectData['control']): VNode => (
    <>
      <To place={tasksOf(cell)}>{cell.subject}</To> in <Named page="evaluation" id={cell.evaluation} />
    </>
  );
  return (
    <>
      <p>
        The treatment is {side(treatment)}. The control is {side(control)}.
      </p>
      {effects.flatMap(describeSideBounds).map((line) => (
        <p>{line}</p>
      ))}
      <TrialCaveats caveats={caveats} />
      {effects.some(({ lost, gained }) => lost.count + gained.count > 0) ? (
        <ul aria-label="Tasks lost and gained">
          {effects.map((effect) => [<Changed effect={effect} way="lost" />, <Changed effect={effect} way="gained" />])}
        </ul>
      ) : (
        <p class="none">No paired task changed.</p>
      )}
    </>
  );
}

export function ComparisonView({ effects, unmatched }: ComparisonData): VNode {
  const tally = [...groupBy(effects, ({ conclusion }) => conclusion)].map(
    ([conclusion, { length }]) => `${whole(length)} ${words(conclusion)}`,
  );
  const pairs = [...groupBy(effects, describePair)];
  return (
    <>
      <Notice title={`Of ${countOf(effects.length, 'score')}: ${tally.join(', ') || 'none could be compared'}.`} />
      <Section title="Effects">
        <p class="faint">{EFFECT_METHOD} In the plot, a line is a 95% interval, and a ring is an undecided change.</p>
        <div class="beside">
          <section>
            <EffectsPlot effects={effects} />
          </section>
          <div>
            <EffectTable effects={effects} />
          </div>
        </div>
      </Section>
      <Section title="Tasks lost and gained, and caveats">
        {pairs.map(([name, own]) => (
          <details open={pairs.length <= PAIRS_UNFOLDED}>
            <summary>
              <strong>{name}</strong>
            </summary>
            <Pair effects={own} />
          </details>
        ))}
      </Section>
      {unmatched.length > 0 && (
        <Section title="Not compared">
          <p class="faint">The other side has nothing like these cells.</p>
          <ul>
            {unmatched.map((cell) => (
              <li>
                <To place={tasksOf(cell)}>{describeCell(cell)}</To>, in <Named page="evaluation" id={cell.evaluation} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
