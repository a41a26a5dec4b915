import type { ComponentChildren, VNode } from 'preact';

/** What stands in for a value that the evidence does not give. It never looks like 0. */
export function None({ children = 'no data' }: { children?: ComponentChildren }): VNode {
  return <span class="none">{children}</span>;
}

export function Time({ at }: { at: string | null | undefined }): VNode {
  if (!at) return <None>time unknown</None>;
  return (
    <time dateTime={at}>
      <span class="nowrap">{at.slice(0, 10)}</span> <span class="nowrap">{at.slice(11, 19)} UTC</span>
    </time>
  );
}

/** A rate from 0 to 1. Rounding never makes some look like none, or most look like all. */
export function percent(rate: number): string {
  const rounded = Math.round(rate * 1000) / 10;
  if (rounded === 0 && rate > 0) return '<0.1%';
  return rounded === 100 && rate < 1 ? '>99.9%' : `${rounded}%`;
}

/** TASK_COMPLETE as "task complete". */
export const words = (code: string): string => code.toLowerCase().replaceAll('_', ' ');
