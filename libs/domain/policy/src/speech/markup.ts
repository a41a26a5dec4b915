import { decodeHTMLStrict } from 'entities/decode';

/** A tag, as SSML and its kin write them, or a comment or declaration. "Under <5 mg" holds none. */
const TAG = /<\/?([a-z][\w:-]*)(?:\s[^<>]*)?\/?>|<[!?][^<>]*>/gi;
/** These stand between words. Any other tag may lie inside one. */
const PARTING = /^(break|br|p|s|speak|voice|audio|expr)$/i;

const HIDDEN = `pii phi pci redacted name address email phone ssn pin dob birth age date time number numbers cvv expiry
  routing card account password username id location url`.split(/\s+/);

/**
 * Where a platform has hidden what was said: `[PII]` or `[CREDIT_DEBIT_NUMBER]` from Contact Lens, `[person name 1]`
 * from Retell, `[SSN_1]` or `[REDACTED]` from Deepgram.
 */
export const REDACTION = new RegExp(
  `\\[(?!speaker|inaudible|pause|silence|dtmf)(?:[a-z]{1,20}[ _]){0,4}(?:${HIDDEN.join('|')}|(?<=[ _])\\d{1,3})\\]`,
  'i',
);

const NOISE = `inaudible unintelligible indistinct crosstalk pause pauses silence static noise music beep beeps tone
  ringing laugh laughs laughing laughter chuckles sigh sighs cough coughs coughing throat typing`.split(/\s+/);

/** A transcriber's note. Round brackets may also hold speech, so there it must name a noise. */
const ANNOTATION = new RegExp(
  `(?!${REDACTION.source})\\[[^[\\]]{1,60}\\]|\\((?:[a-z]{1,12} )?(?:${NOISE.join('|')})(?: [\\d:.]{1,11}s?)?\\)`,
  'gi',
);

/** What a listener hears of a text: no markup, annotations, character entities or line breaks. */
export function withoutMarkup(text: string): string {
  // Decoding comes first, since a transcript that was escaped whole has its tags escaped too.
  const decoded = text.includes('&') ? decodeHTMLStrict(decodeHTMLStrict(text)) : text;
  return decoded
    .replace(TAG, (_, name?: string) => (PARTING.test(name ?? '') ? ' ' : ''))
    .replace(/\s+/g, ' ')
    .replace(ANNOTATION, ' ')
    .replace(/ {2,}/g, ' ')
    .trim();
}

export const holdsWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
