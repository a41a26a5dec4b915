import { decodeHTMLStrict } from 'entities/decode';

/** A tag, as SSML and its kin write them. "Under <5 mg" holds none. */
const TAG = /<\/?([a-z][\w:-]*)(?:\s[^<>]*)?\/?>/gi;
/** These stand between words. Any other tag may lie inside one. */
const PARTING = /^(break|br|p|s|speak|voice|audio|expr)$/i;

/** What a listener hears of a text: no markup, no character entities, and no line breaks. */
export function withoutMarkup(text: string): string {
  // Decoding comes first, since a transcript that was escaped whole has its tags escaped too.
  const decoded = text.includes('&') ? decodeHTMLStrict(decodeHTMLStrict(text)) : text;
  return decoded
    .replace(TAG, (_, name: string) => (PARTING.test(name) ? ' ' : ''))
    .replace(/\s+/g, ' ')
    .trim();
}

export const holdsWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Where a platform has hidden what was said. */
export const REDACTION = /\[(?:PII|redacted)\]/i;
