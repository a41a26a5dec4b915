// saxes adds to a text at each entity, line break or bracket, and V8 keeps 32 bytes for each addition. Left alone, a
// file could take 32 times its size in memory.
import type { SaxesParser } from 'saxes';

/** A text or an attribute of up to this length is read whole. A longer one keeps its start, and stays longer. */
export const KEPT_LENGTH = 500_000;

/** To count its bytes V8 joins the parts of a string, and frees them. */
export function flatten(text: string): string {
  Buffer.byteLength(text);
  return text;
}

/** saxes has no setting to bound the text that it is still gathering, so this reaches its private field. */
export function dropLongText(parser: SaxesParser): void {
  const gathering = parser as unknown as { text: string };
  if (gathering.text.length > 2 * KEPT_LENGTH) gathering.text = gathering.text.slice(0, KEPT_LENGTH + 1);
}
