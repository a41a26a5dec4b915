import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { MAX_JSON_VALUES, measureJson, ProbativeError, TOO_MANY_VALUES } from '#lib/domain/events';

/**
 * Which parts of a value to keep. `true` keeps all of it, and `*` stands for any other key, or any item of an array.
 * An `Each` hands its value over instead of keeping it.
 */
export type Shape = true | Each | { [key: string]: Shape };

export class Each {
  constructor(
    readonly shape: Shape,
    /** `key` is the member that holds the value, or holds its array. */
    readonly take: (value: unknown, key: string) => void,
  ) {}
}

/** The members of a shape that are kept whole. */
export const members = (...keys: string[]): Record<string, Shape> => Object.fromEntries(keys.map((key) => [key, true]));

interface Open {
  value: Record<string, unknown> | unknown[];
  shape: Shape;
  key: string;
  /** How many values were held before it. */
  keptBefore: number;
}

const MAX_DEPTH = 1000;
const PIECE_LENGTH = 64 * 1024;
const MAX_TEXT_LENGTH = 64 * 1024;
const PYTHON_NUMBERS = /(NaN|-?Infinity)/;
const LONGEST_WORD = '-Infinity'.length;
const END = Symbol.for('object-stream.none');

const bare = (shape: Shape): Shape => (shape instanceof Each ? shape.shape : shape);

/** Reads JSON of any size in pieces, and builds only the parts that a shape names. NaN and Infinity become null. */
export class Picker {
  /** The first value at the top, as far as it has been read. */
  value: unknown;
  private readonly parse: (text: string | symbol) => { values?: Token[] };
  private readonly open: Open[] = [];
  /** How deep it is inside a part that is left out. */
  private skipping = 0;
  private inString = false;
  private text: string | undefined;
  private held = '';
  /** The values that it has built and not handed over. */
  private kept = 0;

  /** With `several`, the text may hold one value after another. */
  constructor(
    private readonly shape: Shape,
    several = false,
  ) {
    const options = { packStrings: false, streamNumbers: false, jsonStreaming: several, maxPackedLength: 2 ** 24 };
    this.parse = jsonParser({ ...options, maxDepth: MAX_DEPTH }) as Picker['parse'];
  }

  get hasWholeValue(): boolean {
    return this.value !== undefined && this.open.length === 0;
  }

  write(piece: string): void {
    const text = this.held + piece;
    // One of Python's words may go on in the next piece.
    this.held = /(-|-?I[a-z]*|Na?)$/.exec(text.slice(-LONGEST_WORD))?.[0] ?? '';
    if (text.endsWith('NaN')) this.held = '';
    this.feed(text.slice(0, text.length - this.held.length));
  }

  end(): unknown {
    this.feed(this.held);
    this.tokens(END);
    return this.value;
  }

  /** The parser has no NaN, but it knows whether such a word stands in a string. */
  private feed(text: string): void {
    for (const [at, part] of text.split(PYTHON_NUMBERS).entries())
      this.tokens(at % 2 === 1 && !this.inString ? 'null' : part);
  }

  private tokens(text: string | symbol): void {
    let tokens: Token[];
    try {
      tokens = this.parse(text).values ?? [];
    } catch (cause) {
      if (cause instanceof RangeError && cause.message.includes('maxDepth'))
        throw new ProbativeError('TOO_LARGE', `the JSON is nested deeper than the limit of ${MAX_DEPTH} levels`);
      const message = text === END ? 'the JSON is cut short' : 'the JSON is damaged';
      throw new ProbativeError('BAD_INPUT', message, { cause });
    }
    for (const token of tokens) this.take(token);
  }

  private take(token: Token): void {
    switch (token.name) {
      case 'startKey':
      case 'endKey':
        this.inString = token.name === 'startKey';
        return;
      case 'keyValue':
        if (this.skipping === 0) (this.open.at(-1) as Open).key = token.value;
        return;
      case 'startString':
        this.inString = true;
        this.text = this.wanted() && '';
        return;
      case 'stringChunk':
        if (this.text !== undefined && this.text.length < MAX_TEXT_LENGTH) this.text += token.value;
        return;
      case 'endString':
        this.scalar(this.text?.slice(0, MAX_TEXT_LENGTH));
        [this.inString, this.text] = [false, undefined];
        return;
      case 'numberValue':
        this.scalar(Number(token.value));
        return;
      case 'nullValue':
      case 'trueValue':
      case 'falseValue':
        this.scalar(token.value);
        return;
      case 'startObject':
      case 'startArray':
        this.start(token.name === 'startArray');
        return;
      case 'endObject':
      case 'endArray':
        this.close();
        return;
      default:
    }
  }

  /** The shape of the value that comes next. */
  private wanted(): Shape | undefined {
    if (this.skipping > 0) return undefined;
    const parent = this.open.at(-1);
    if (!parent) return this.shape;
    const shape = bare(parent.shape);
    if (shape === true) return true;
    const named = shape as Partial<Record<string, Shape>>;
    return !Array.isArray(parent.value) && Object.hasOwn(named, parent.key) ? named[parent.key] : named['*'];
  }

  private scalar(value: unknown): void {
    const shape = this.wanted();
    if (shape instanceof Each) shape.take(value, this.open.at(-1)?.key ?? '');
    else if (shape) this.place(value);
  }

  private start(isArray: boolean): void {
    const shape = this.wanted();
    if (!shape) {
      this.skipping++;
      return;
    }
    const value = isArray ? [] : {};
    if (!(shape instanceof Each)) this.place(value);
    this.open.push({ value, shape, key: this.open.at(-1)?.key ?? '', keptBefore: this.kept });
  }

  private close(): void {
    if (this.skipping > 0) {
      this.skipping--;
      return;
    }
    const { shape, value, keptBefore } = this.open.pop() as Open;
    if (!(shape instanceof Each)) return;
    this.kept = keptBefore;
    shape.take(value, this.open.at(-1)?.key ?? '');
  }

  private place(value: unknown): void {
    if (++this.kept > MAX_JSON_VALUES) throw new ProbativeError('TOO_LARGE', `the JSON is ${TOO_MANY_VALUES}`);
    const parent = this.open.at(-1);
    if (!parent) this.value ??= value;
    else if (Array.isArray(parent.value)) parent.value.push(value);
    else if (parent.key !== '__proto__') parent.value[parent.key] = value;
  }
}

export async function pick(text: AsyncIterable<string>, shape: Shape, several = false): Promise<unknown> {
  const picker = new Picker(shape, several);
  for await (const piece of text) picker.write(piece);
  return picker.end();
}

/** Whether all of it can be built. */
export function isWithinLimits(text: string): boolean {
  if (text.length <= MAX_DEPTH) return true;
  const { values, tooDeepAt } = measureJson(text, MAX_DEPTH);
  return values <= MAX_JSON_VALUES && tooDeepAt === null;
}

/** At least the parts that the shape names. The native parser is far quicker, and most text has no NaN. */
export function parseLoosely(text: string, shape: Shape = true): unknown {
  try {
    if (isWithinLimits(text)) return JSON.parse(text);
  } catch {
    // The picker reads NaN, and reports any other fault.
  }
  const picker = new Picker(shape);
  for (let at = 0; at < text.length; at += PIECE_LENGTH) picker.write(text.slice(at, at + PIECE_LENGTH));
  return picker.end();
}

/** As much of the first value as the start of a text holds. */
export function peek(start: string): unknown {
  const picker = new Picker(true, true);
  try {
    // A piece with a fault gives no tokens, so the pieces are small.
    for (let at = 0; at < start.length && !picker.hasWholeValue; at += 64) picker.write(start.slice(at, at + 64));
  } catch {
    // Whoever reads the whole text reports it.
  }
  return picker.value;
}
