import { countOf } from '#lib/events';
import type { Signal, Signals } from './campaign-signals.js';

/** Equal outcomes in a row after which a scenario counts as settled. */
const SETTLED_AFTER = 5;

interface Streak {
  failed: boolean;
  length: number;
  /** Whether it began with a change, and has not settled. */
  unsettled: boolean;
}

/** One change is a fix or a regression, and has its own finding. A change back, before it has settled, is flaky. */
export function flakySignals(inOrder: Signals[]): Signal[][] {
  const streaks = new Map<string, Streak>();
  return inOrder.map(({ place, outcomes }) =>
    outcomes.flatMap(({ scenario, failed, eventIds }): Signal[] => {
      const key = JSON.stringify([place.framework, place.transport, scenario]);
      const before = streaks.get(key);
      const changed = before !== undefined && before.failed !== failed;
      const length = changed ? 1 : (before?.length ?? 0) + 1;
      streaks.set(key, { failed, length, unsettled: changed || (!!before?.unsettled && length < SETTLED_AFTER) });
      if (length === SETTLED_AFTER) return [{ rule: 'FLAKY_SCENARIO', scenario, problem: null }];
      if (!changed || !before.unsettled) return [];
      const [now, then] = failed ? ['failed', 'good'] : ['was good', 'failed'];
      const message = `${scenario} ${now} again, after ${countOf(before.length, `${then} result`)}.`;
      return [{ rule: 'FLAKY_SCENARIO', scenario, problem: { message, eventIds } }];
    }),
  );
}
