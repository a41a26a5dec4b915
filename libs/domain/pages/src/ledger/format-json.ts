import { format } from 'jsonc-parser';

/** Indents JSON and leaves each token as it was written, so that no number is rounded. Other text is as it was. */
export function formatJson(text: string): string {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  // The library's own applyEdits copies the text once for each edit.
  let at = 0;
  const parts = format(text, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }).map(
    ({ offset, length, content }) => {
      const part = text.slice(at, offset) + content;
      at = offset + length;
      return part;
    },
  );
  return parts.join('') + text.slice(at);
}
