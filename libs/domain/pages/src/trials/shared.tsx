import type { ComponentChildren, VNode } from 'preact';
import { countOf, figure, whole } from '#lib/domain/events';
import type { ScoreData, TrialCaveatData } from '#lib/domain/graphql';
import { Notice } from '../parts/layout.js';
import type { Column } from '../parts/table.js';
import { None } from '../parts/values.js';
import { Statements } from '../verdicts/shared.js';
import { describeRange } from './wording.js';

// What the pages about trials have in common.

export const evaluationsLink = <a href="/evaluations">Evaluations</a>;

export const joined = (items: ComponentChildren[], separator = ', '): ComponentChildren =>
  items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);

export const Figure = ({ value }: { value: number | null }): VNode =>
  value === null ? <None>unknown</None> : <>{figure(value)}</>;

export const CaveatCount = ({ caveats }: { caveats: unknown[] }): VNode | null =>
  caveats.length === 0 ? null : <span class="range faint">with {countOf(caveats.length, 'caveat')}</span>;

const CAVEATS_UNFOLDED = 6;

/** `placed` names the suite and the subject of each, where the page has several. */
export function TrialCaveats({
  caveats,
  placed = false,
}: {
  caveats: TrialCaveatData[];
  placed?: boolean;
}): VNode | null {
  if (caveats.length === 0) return null;
  const items = caveats.map(({ code, message, suite, subject, eventIds }) => {
    const place = placed ? [suite, subject].filter(Boolean).join(' by ') : '';
    return { lead: [<code>{code}</code>, place && ` (${place})`], message, eventIds };
  });
  const rest = items.slice(CAVEATS_UNFOLDED);
  return (
    <Notice tone="warn" title={countOf(caveats.length, 'caveat')}>
      <Statements items={items.slice(0, CAVEATS_UNFOLDED)} />
      {rest.length > 0 && (
        <details>
          <summary>{whole(rest.length)} more</summary>
          <Statements items={rest} />
        </details>
      )}
    </Notice>
  );
}

type Estimate = Pick<ScoreData, 'mean' | 'interval' | 'bounds' | 'missing'>;

/** In one column, so that no narrow screen shows a mean without its interval and its bounds. */
function Mean({ mean, interval, bounds, missing }: Estimate): VNode {
  return (
    <>
      <strong>{figure(mean)}</strong>{' '}
      <span class="nowrap">({interval ? describeRange(interval) : <None>no interval</None>})</span>
      {missing > 0 && (
        <span class="range">
          <span class="nowrap">{bounds ? `bounds ${describeRange(bounds)}` : 'unbounded'},</span>{' '}
          <span class="nowrap">{whole(missing)} missing</span>
        </span>
      )}
    </>
  );
}

export const meanColumn: Column<{ score: Estimate | null }> = {
  name: 'Mean (95% interval)',
  cell: ({ score }) => (score ? <Mean {...score} /> : <None>no score</None>),
};

export function BoundsNote({ scores }: { scores: (Estimate | null)[] }): VNode | null {
  if (!scores.some((score) => score && score.missing > 0)) return null;
  return (
    <p class="faint">
      A missing trial errored, or lacks the score. The mean and its interval leave it out. The bounds are the mean with
      each missing trial as 0, and as 1.
    </p>
  );
}
