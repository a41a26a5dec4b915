import type { Receipt, ReceiptProblem } from '#lib/domain/events';
import type { CsvPlace } from '#lib/write/formats';

type Place = Pick<ReceiptProblem, 'file' | 'line' | 'index'>;

const keyOf = ({ file, line, index }: Place): string => `${file}:${line}:${index}`;

/** A call's record is of the table of turns. This maps its rejection to the row with the bad cell, in either table. */
export class CsvPlaces {
  /** Null where two files have the same short name, so that a problem could be either's. */
  private readonly rows = new Map<string, CsvPlace | null>();

  add(record: Place, row: CsvPlace): void {
    this.rows.set(keyOf(record), this.rows.has(keyOf(record)) ? null : row);
  }

  place(receipt: Receipt): Receipt {
    const problems = receipt.problems.map((problem) => {
      const row = problem.kind === 'rejected' && this.rows.get(keyOf(problem));
      return row ? { ...problem, ...row, index: undefined } : problem;
    });
    return { ...receipt, problems };
  }
}
