import { canonicalJson, sha256Hex } from '#lib/domain/events';

/** Of the lengths of its texts. A session's id is public, and a digest of the texts would confirm a guess at them. */
function outlineDigest(value: unknown): string {
  const outline = JSON.stringify(value, (_, member: unknown) => (typeof member === 'string' ? member.length : member));
  return sha256Hex(canonicalJson(JSON.parse(outline)));
}

/** The id of a session for a record that gives none. */
export const unnamedSession = (value: unknown): string => `unnamed-${outlineDigest(value).slice(0, 12)}`;
