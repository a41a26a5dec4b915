import type { CallTables } from '#lib/write/formats';

export const STDIN = '-';

export interface FoundFile {
  /** As the user would write it. */
  path: string;
  /** The short path that is stored with its records. */
  file: string;
  campaign?: string;
  /** A pipe or standard input: it can be read only once, and its name says nothing. */
  piped?: boolean;
  /** Set when this is a table of turns. */
  tables?: CallTables;
  /** For lm-eval's results: the files of samples that belong to them. */
  samples?: FoundFile[];
}

export interface SkippedFile {
  path: string;
  reason: string;
}
