import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const NOT_RUN = /^<!-- not run: (\S.*) -->$/;

/** As GitHub makes them. A repeated heading gets a number. */
function anchorsOf(headings) {
  const plain = headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return plain.map((anchor, index) => {
    const earlier = plain.slice(0, index).filter((other) => other === anchor).length;
    return earlier === 0 ? anchor : `${anchor}-${earlier}`;
  });
}

/** A `text` or `json` block straight after a command or a query is its output, and no block of its own. */
function blocksOf(path, tokens) {
  const isOutput = (index) =>
    tokens[index]?.type === 'fence' &&
    ['text', 'json'].includes(tokens[index].info) &&
    ['sh', 'graphql', 'ts', 'python'].includes(tokens[index - 1]?.info);
  return tokens.flatMap(({ type, info, content, map }, index) => {
    if (!['fence', 'code_block'].includes(type) || isOutput(index)) return [];
    return {
      place: `${path}:${map[0] + 1}`,
      language: info,
      text: content,
      output: isOutput(index + 1) ? { language: tokens[index + 1].info, text: tokens[index + 1].content } : undefined,
      notRun: NOT_RUN.exec(tokens[index - 1]?.content.trim() ?? '')?.[1],
    };
  });
}

export function readPage(path, text = readFileSync(join(ROOT, path), 'utf8')) {
  const tokens = new MarkdownIt({ html: true }).parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens
    .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''));
  return {
    path,
    blocks: blocksOf(path, tokens),
    anchors: anchorsOf(headings),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    codeSpans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
  };
}

const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => readPage(join(folder, name)));

/** What a user reads. */
export const manual = [readPage('README.md'), ...pagesIn('docs')];

export const allPages = [...pagesIn('.'), ...pagesIn('docs'), ...pagesIn('examples')];
