import type { CallShape } from '../reading/call.js';
import type { SignatureScheme } from './signatures.js';

/** A voice platform's own files and webhook posts. */
export interface Platform extends CallShape {
  /** Absent if the platform signs no post that holds a call. */
  signature?: SignatureScheme;
  /** A replacer for `JSON.stringify` that leaves out what is large and never read, such as the time of each word. */
  lighten?: (key: string, value: unknown) => unknown;
}

export const dropping =
  (...keys: string[]): Platform['lighten'] =>
  (key, value) =>
    keys.includes(key) ? undefined : value;
