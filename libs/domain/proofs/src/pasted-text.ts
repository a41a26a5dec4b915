import { ProofError } from './proof-error.js';

// Keys and pins reach an auditor by email, and pass through editors. Their signatures and ids decide whether they are
// right, so the layout is read as loosely as can be done without passing over one of them.

/** What is left of a key, a root or a signature. */
const FRAGMENT = /[A-Za-z0-9+/]{40,}|[A-Za-z0-9+/]{16,}=/;

/** A pattern for this many characters of base64, on one line or wrapped. */
export const wrappedBase64 = (length: number): string => `(?:[A-Za-z0-9+/=]\\s*){${length - 1}}[A-Za-z0-9+/=]`;

export const unwrapped = (base64: string): string => base64.replace(/\s/g, '');

/** The same lines, without invisible characters, padding, the marks of a quoted reply, and comments. */
export function tidied(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^[\s>]+/, '').trimEnd())
    .map((line) => (line.startsWith('#') ? '' : line))
    .join('\n');
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** Every match in tidied text. Prose may lie between them, but nothing that looks like a damaged one. */
export function findAll(text: string, pattern: RegExp, damaged: RegExp, expected: string): RegExpExecArray[] {
  const rest = text.replace(pattern, (match) => match.replace(/[^\n]/g, '')).split('\n');
  const line = rest.findIndex((each) => FRAGMENT.test(each) || damaged.test(each));
  if (line !== -1) throw new ProofError(`line ${line + 1} is not ${expected}`);
  return [...text.matchAll(pattern)];
}
