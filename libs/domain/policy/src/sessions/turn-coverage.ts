export type Coverage = 'FULL' | 'PARTIAL' | 'NONE';

export interface TurnCoverage {
  /** Null for a turn in which nothing was said, and so nothing was missed. */
  coverage: Coverage | null;
  /** Those that it holds and its policy does not cover. */
  otherLanguages: string[];
  isRedacted: boolean;
}
