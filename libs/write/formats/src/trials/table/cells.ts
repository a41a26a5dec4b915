import { isObject } from '#lib/domain/events';
import { Fault } from '../fault.js';
import { reasonIn, scoreIn, textIn } from '../values.js';

export interface Row {
  line: number;
  /** In the order of the table's columns. */
  cells: unknown[];
}

export interface Rows {
  /** In JSON, later rows may add to them. */
  columns: string[];
  /** Set for CSV, where every cell is text. */
  delimiter?: string;
  batches: AsyncIterable<Row[]>;
}

const WORDS = new Map(Object.entries({ true: 1, pass: 1, passed: 1, yes: 1, false: 0, fail: 0, failed: 0, no: 0 }));
const NO_ERROR = /^(|false|0([.,]0+)?|none|null|nil|nan|n\/?a|#n\/a|no|-|\[\]|\{\})$/i;

export function nameIn(cell: unknown): string {
  if (typeof cell !== 'string') return cell == null ? '' : JSON.stringify(cell);
  const text = cell.trim().normalize();
  // A spreadsheet writes TRUE, and pandas True.
  return /^(true|false)$/i.test(text) ? text.toLowerCase() : text;
}

/** Null if the cell says that there was no error. */
export function errorIn(cell: unknown): string | null {
  const text = (isObject(cell) ? textIn(cell.message) : undefined) ?? nameIn(cell);
  return NO_ERROR.test(text) ? null : (reasonIn(text) ?? null);
}

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** 1,234 and 1.234 are a thousand and more in one country, and little over one in another. */
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}%?$/;
const GROUPED = { '.': /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?$/, ',': /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?%?$/ };

type Mark = '.' | ',';

function numberWith(mark: Mark, written: string): number | null {
  const ungrouped = GROUPED[mark].test(written) ? written.replaceAll(mark === '.' ? ',' : '.', '') : written;
  if (mark === ',' && ungrouped.includes('.')) return null;
  const text = ungrouped.replace(mark, '.').replace(/%$/, '');
  if (!DECIMAL.test(text)) return null;
  // Dividing by 100 would give other last digits than the same number written as a fraction.
  return scoreIn(Number(written.endsWith('%') ? `${text}e-2` : text)) ?? null;
}

/** A cell that can be read two ways stays text, until the rest of its column has shown which mark is the decimal one. */
export class ScoreColumn {
  private readonly marks = new Set<Mark>();
  private doubt: { text: string; line: number } | undefined;
  private word: { text: string; line: number } | undefined;
  private hasValue = false;

  read(cell: unknown, line = 1): number | string | null {
    const value = this.valueIn(cell, line);
    if (value !== null) this.hasValue = true;
    else if (typeof cell === 'string' && !NO_ERROR.test(cell.trim()))
      this.word ??= { text: cell.trim().slice(0, 40), line };
    return value;
  }

  private valueIn(cell: unknown, line: number): number | string | null {
    if (typeof cell !== 'string') return scoreIn(cell) ?? null;
    const word = WORDS.get(cell.trim().toLowerCase());
    if (word !== undefined) return word;
    const text = cell
      .normalize('NFKC')
      .trim()
      .replace(/\s(?=%|\d{3}\b)|(?<=\d)['’](?=\d{3})/g, '')
      .replace('−', '-');
    if (EITHER_WAY.test(text)) {
      if (text.includes(',')) this.doubt ??= { text, line };
      return text;
    }
    for (const mark of ['.', ','] as const) {
      const value = numberWith(mark, text);
      if (value === null) continue;
      if (/[.,]/.test(text)) this.marks.add(mark);
      return value;
    }
    return null;
  }

  /** Semicolons separate cells where commas are decimal. */
  settle(name: string, delimiter: string | undefined): (read: number | string | null) => number | null {
    const { marks, doubt, word } = this;
    // Otherwise the score would vanish without a word.
    if (word && !this.hasValue)
      throw new Fault(
        `the column ${name} has no score, only text such as "${word.text}"`,
        word.line,
        'Write numbers, or pass and fail.',
      );
    const isShown = marks.size === 1;
    if (doubt && !isShown && delimiter !== ';') {
      const cause = `"${doubt.text}" in the column ${name} could have a decimal comma or a thousands separator`;
      throw new Fault(cause, doubt.line, 'Write it with a decimal point, or with no separator.');
    }
    const markOf = (text: string): Mark => ((isShown ? marks.has(',') : text.includes(',')) ? ',' : '.');
    return (read) => (typeof read === 'string' ? numberWith(markOf(read), read) : read);
  }
}
