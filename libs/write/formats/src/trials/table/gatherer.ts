import { listOf } from '#lib/domain/events';
import { MAX_SCORES, type GivenTrial } from '#lib/domain/trials';
import { Fault } from '../fault.js';
import { PackedList } from '../packed-list.js';
import { errorIn, nameIn, ScoreColumn, type Row, type Rows } from './cells.js';
import { NAME_ROLES, usedColumns, type Column, type NameRole, type Roles } from './roles.js';
import { VariantWatch } from './variants.js';

/** Its parts, if several columns are joined. */
type Name = string | string[];
type Score = number | string | null;
/** Flat, since a million nested arrays are slow to pack. The names are in the order of `NAME_ROLES`. */
type Kept = [Name, Name, Name, Name, Name, error: string | null, ...scores: Score[]];
const ERROR_AT = 5;
const SCORES_AT = 6;

const WHOLE = /^(-?\d+([.,]0+)?)?$/;
const TOTAL = /^(grand )?totals?:?$/i;

/** Keeps what each row says, and makes trials of it once the whole of each column is known. */
export class Gatherer {
  private readonly kept = new PackedList<Kept>();
  private readonly scores: ScoreColumn[] = [];
  /** The columns of names that are not all whole numbers. In the others, 3.0 is 3. */
  private readonly textual = new Set<number>();
  private watch: VariantWatch | undefined;
  private last: Row | undefined;
  private readonly lastParts: string[] = [];

  constructor(private readonly rows: Rows) {}

  /** `roles` may find more columns from one row to the next, as JSON shows them. */
  add(row: Row, roles: Roles): void {
    const { cells, line } = row;
    const isCsv = this.rows.delimiter !== undefined;
    const partOf = ({ index }: Column): string => {
      // Most names are those of the row before.
      if (cells[index] === this.last?.cells[index]) return this.lastParts[index] ?? '';
      const part = (this.lastParts[index] = nameIn(cells[index]));
      if ((!isCsv && typeof cells[index] === 'string') || !WHOLE.test(part)) this.textual.add(index);
      return part;
    };
    const names = NAME_ROLES.map((role) => {
      const parts = roles[role].map(partOf);
      return parts.length > 1 && parts.some(Boolean) ? parts : (parts[0] ?? '');
    });
    if (!names[0]) throw new Fault(`the row at line ${line} has no task`, line, 'Give it one, or remove the row.');
    if (isCsv && roles.score.some(({ index }) => index >= cells.length))
      throw new Fault(
        `line ${line} has ${cells.length} of ${this.rows.columns.length} cells, so it may be cut short`,
        line,
      );
    const error = roles.error.map(({ index }) => errorIn(cells[index])).find((text) => text !== null) ?? null;
    const scores = roles.score.map(({ index }, at) => (this.scores[at] ??= new ScoreColumn()).read(cells[index], line));
    this.kept.push([...names, error, ...scores] as Kept);
    this.last = row;
    if (roles.repeat.length > 0) return;
    this.watch ??= new VariantWatch(
      this.rows.columns,
      usedColumns(roles).map(({ index }) => index),
    );
    this.watch.add(cells);
  }

  /** `commandWith` gives the command again with one more flag. */
  finish(roles: Roles, commandWith: (flag: string) => string): () => Iterable<GivenTrial> {
    const { kept, last } = this;
    if (roles.score.length > MAX_SCORES) throw new Fault(`it is over the limit of ${MAX_SCORES} scores`);
    if (last && roles.task.some(({ index }) => TOTAL.test(nameIn(last.cells[index]))))
      throw new Fault(`line ${last.line} looks like a total, and would count as a task`, last.line, 'Remove the row.');
    const settled = roles.score.map(({ name }, at) => ({
      name,
      valueOf: (this.scores[at] ?? new ScoreColumn()).settle(name, this.rows.delimiter),
    }));
    const repeats = roles.repeat.length === 0 ? this.numberAttempts(roles, commandWith) : undefined;
    return () => {
      let place = 0;
      return kept.map((row): GivenTrial => {
        const error = row[ERROR_AT];
        const name = (role: NameRole): string | undefined => this.nameOf(role, roles, row);
        const scores: Record<string, number | null> = {};
        for (const [at, score] of settled.entries()) scores[score.name] = score.valueOf(row[SCORES_AT + at] as Score);
        return {
          suite: name('suite'),
          subject: name('subject'),
          task: name('task') ?? '',
          repeat: repeats ? repeats[place++] : name('repeat'),
          cluster: name('cluster'),
          status: error === null ? 'SCORED' : 'ERRORED',
          reason: error === 'true' ? null : error,
          scores,
        };
      });
    };
  }

  private nameOf(role: NameRole, roles: Roles, row: Kept): string | undefined {
    const name = row[NAME_ROLES.indexOf(role)] as Name;
    if (name === '') return undefined;
    const settled = (part: string, at: number): string =>
      part.length < 3 || this.textual.has(roles[role][at]?.index ?? -1) ? part : part.replace(/[.,]0+$/, '');
    return typeof name === 'string' ? settled(name, 0) : name.map(settled).filter(Boolean).join('/');
  }

  private numberAttempts(roles: Roles, commandWith: (flag: string) => string): Uint32Array {
    const { length } = this.kept;
    const [tasks, repeats, counts] = [new Uint32Array(length), new Uint32Array(length), new Uint32Array(length)];
    const numbers = new Map<string, number>();
    let row = 0;
    for (const kept of this.kept) {
      const key = (['task', 'suite', 'subject'] as const).map((role) => this.nameOf(role, roles, kept)).join('\0');
      const task = numbers.get(key) ?? numbers.size;
      numbers.set(key, task);
      tasks[row] = task;
      repeats[row++] = counts[task] = (counts[task] ?? 0) + 1;
    }
    const variant = numbers.size < length ? this.watch?.find(tasks, numbers.size) : undefined;
    if (!variant) return repeats;
    const { name, values } = variant;
    throw new Fault(
      `a task has several rows, which differ in the column ${name} (${listOf(values).slice(0, 300)})`,
      1,
      `If they are attempts at one thing, add --column repeat=${name}. If they are models or variants: ${commandWith(`subject=${name}`)}`,
    );
  }
}
