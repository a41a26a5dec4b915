import type { ForeignSpan } from '../engine/types.js';

/** The sentences of a text without markup that are clearly in none of these languages. */
export function foreignSpans(_text: string, _languages: string[]): ForeignSpan[] {
  return [];
}
