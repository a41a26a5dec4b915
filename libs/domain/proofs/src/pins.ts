import { findAll, tidied, unwrapped, wrappedBase64 } from './pasted-text.js';
import { ProofError } from './proof-error.js';

/** A log's signature is 68 bytes, and a witness's 76. */
const SIGNATURE = `(\\S+)\\s+(${wrappedBase64(102)}\\s*=\\s*=|${wrappedBase64(91)}\\s*=)`;
/** The dash may have become hyphens, or the signs of a wrong encoding. */
const DASH = '(?:\\S{1,3}|=E2=80=94)';
const SIGNATURE_LINE = new RegExp(`\\s+${DASH}\\s+${SIGNATURE}`, 'g');
const NOTE = new RegExp(
  `(?<!\\S)(?<log>\\S+/\\d+)\\s+(?<size>\\d+)\\s+(?<root>${wrappedBase64(44)})(?<lines>(?:${SIGNATURE_LINE.source})+)`,
  'g',
);

/** The signed checkpoints in a file of pins, each as it was signed, whatever an editor or an email did to its layout. */
export function splitNotes(text: string): string[] {
  const notes = findAll(tidied(text), NOTE, /^\S+\/\d{1,3}$/, 'part of a whole signed checkpoint').map(({ groups }) => {
    const { log = '', size = '', root = '', lines = '' } = groups ?? {};
    const signatures = [...lines.matchAll(SIGNATURE_LINE)].map(
      ([, name = '', encoded = '']) => `— ${name} ${unwrapped(encoded)}\n`,
    );
    return `${log}\n${size}\n${unwrapped(root)}\n\n${signatures.join('')}`;
  });
  if (notes.length === 0) throw new ProofError('it holds no checkpoint');
  return notes;
}
