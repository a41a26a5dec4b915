import type { VNode } from 'preact';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

/** So that colour is never the only signal. */
const TONE_MARKS: Record<Tone, string> = { good: '✓', bad: '✕', warn: '!', plain: '○' };

const WORDS: Record<Exclude<Tone, 'plain'>, string> = {
  good: 'GREEN CERT PASS PASSED CONSISTENT YES MATCH RESOLVED FIXED REFUSED ESCALATED HONORED APPROVED',
  bad: `RED FAIL FAILED UNREADABLE UNEXPECTED_GREEN HARNESS_INTEGRITY_FAILURE INCONSISTENT NO DIVERGED VERSION_MISMATCH
    REGRESSED NEWLY_FAILING STILL_FAILING CONTRADICTED HIGHEST CRITICAL NOT_HONORED NO_PATH ERRORED`,
  warn: `PARTIAL WEAK NEEDS_REVIEW EXPECTED_RED UNSUPPORTED ABSENT_MEASUREMENT NO_LONGER_RUN HIGH MAJOR OPEN UNDECIDED
    FLAKY UNSCORED UNAPPROVED`,
};

const TONES = new Map(
  Object.entries(WORDS).flatMap(([tone, words]) => words.split(/\s+/).map((word) => [word, tone as Tone])),
);

/** One of Probative's own status words, as the API spells it. */
export function Badge({ value, tone = TONES.get(value) ?? 'plain' }: { value: string; tone?: Tone }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{TONE_MARKS[tone]} </span>
      {value}
    </span>
  );
}

/** A badge with no room for its word, in a row of results. `of` says whose it is. */
export function Mark({ value, of }: { value: string; of: string }): VNode {
  const tone = TONES.get(value) ?? 'plain';
  return (
    <span class={`badge ${tone}`} role="img" aria-label={`${value} in ${of}`} title={`${value} in ${of}`}>
      {TONE_MARKS[tone]}
    </span>
  );
}
