import { findNodeAtLocation, getLocation, parseTree, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import { whole } from './wording.js';

export type JsonObject = Record<string, unknown>;
export type JsonPath = (string | number)[];

export interface TextFault {
  path: JsonPath;
  message: string;
  offset: number;
}

/** With a duplicate key there is a fault and also a value, which is good only for telling what was rejected. */
export interface ParsedJson {
  value?: unknown;
  fault?: TextFault;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function formatPath(path: JsonPath): string {
  const step = (key: string | number): string =>
    typeof key === 'string' && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return `$${path.map(step).join('')}`;
}

/** For text that may be longer than a record. Parsed, `{},{},…` takes many times its size. */
export const MAX_JSON_VALUES = 1_000_000;
export const TOO_MANY_VALUES = `over the limit of ${whole(MAX_JSON_VALUES)} values`;

/** Parses untrusted JSON. `JSON.parse` does the work; a slower parser runs only to locate a fault. */
export function parseStrictJson(text: string, maxDepth: number, { limitValues = false } = {}): ParsedJson {
  const { keys, values, tooDeepAt } = measureJson(text, maxDepth);
  if (tooDeepAt !== null) {
    return { fault: { path: [], offset: tooDeepAt, message: `nested deeper than the limit of ${maxDepth} levels` } };
  }
  if (limitValues && values > MAX_JSON_VALUES) return { fault: { path: [], offset: 0, message: TOO_MANY_VALUES } };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { fault: syntaxFault(text) };
  }
  return { value, fault: countKeys(value) === keys ? undefined : duplicateKey(text) };
}

/** Where the value at a path is written, or else the nearest value around it. */
export function offsetOf(text: string, path: JsonPath): number {
  const tree = parseTree(text);
  for (let length = path.length; tree && length > 0; length--) {
    const node = findNodeAtLocation(tree, path.slice(0, length));
    if (node) return node.offset;
  }
  return 0;
}

/** The items of an array as they are written, so that no number in them is rounded. */
export function itemSpans(text: string, path: JsonPath): { offset: number; length: number }[] {
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, path);
  return node?.type === 'array' ? (node.children ?? []) : [];
}

export function lineBreaksIn(text: string, from: number, to: number): number {
  let count = 0;
  // Searching the whole text would run on past `to`, once for each item of a long line.
  const part = text.slice(from, to);
  for (let at = part.indexOf('\n'); at !== -1; at = part.indexOf('\n', at + 1)) count++;
  return count;
}

const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('"\\:,{}[]');

interface JsonMeasures {
  keys: number;
  /** No fewer than the text holds. */
  values: number;
  tooDeepAt: number | null;
}

/** What parsing would build, found without building it. */
export function measureJson(text: string, maxDepth: number): JsonMeasures {
  let [keys, values, depth] = [0, 1, 0];
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) at = endOfString(text, at);
    else if (char === COLON) keys++;
    else if (char === COMMA) values++;
    else if (char === CLOSE_OBJECT || char === CLOSE_ARRAY) depth = Math.max(0, depth - 1);
    else if (char === OPEN_OBJECT || char === OPEN_ARRAY) {
      values++;
      if (++depth > maxDepth) return { keys, values, tooDeepAt: at };
    }
  }
  return { keys, values, tooDeepAt: null };
}

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys((value as JsonObject)[key]);
  return count;
}

function duplicateKey(text: string): TextFault | undefined {
  const open: Set<string>[] = [];
  let first: TextFault | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset, _length, _line, _column, pathOf) {
      const seen = open.at(-1);
      if (seen?.has(key))
        first ??= { path: [...pathOf(), key], offset, message: 'duplicate key: its value is ambiguous' };
      seen?.add(key);
    },
  });
  return first;
}

function firstError(text: string): Pick<ParseError, 'error' | 'offset'> | undefined {
  let first: Pick<ParseError, 'error' | 'offset'> | undefined;
  try {
    visit(text, { onError: (error, offset) => void (first ??= { error, offset }) }, { disallowComments: true });
  } catch {
    // While it recovers from one error the parser can run out of stack; the first error is already noted.
  }
  return first;
}

/** The message is ours because the engine's own quotes the input, which may be speech. */
function syntaxFault(text: string): TextFault {
  const first = firstError(text);
  if (!first) return { path: [], offset: 0, message: 'not valid JSON (invalid character)' };
  const { offset } = first;
  const before = text.slice(0, offset).trimEnd();
  const rest = text.slice(offset);
  const fault = (cause: string, path: JsonPath = []): TextFault => ({
    path,
    offset,
    message: `not valid JSON (${cause})`,
  });
  if (/^-?(NaN|Infinity)\b/.test(rest)) {
    return fault('NaN and Infinity are not JSON numbers', getLocation(before, offset).path);
  }
  if (before.endsWith(',') && /^[}\]]/.test(rest)) return fault('a comma before a closing bracket');
  if (rest.startsWith('```')) return fault('a Markdown fence');
  return fault(
    printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase(),
  );
}
