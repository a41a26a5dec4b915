import { continuesNumber, hasDigit, repeatsDigit, shapeOf, shapeOfSpoken, startsNumber } from './numbers.js';

export const NO_PAUSE = 0;
export const CLAUSE = 1;
export const SENTENCE = 2;

export interface Token {
  word: string;
  /** The strongest pause between this word and the one before. */
  pause: number;
  /** Whether its sentence ends in a question mark. */
  asked: boolean;
}

/** What each word is read as. A filler is read as no words. */
export type Readings = ReadonlyMap<string, readonly string[]>;

const PIECES = /[$\p{L}\p{N}]+(?:(?:['/-]|(?<=\d)[.:](?=\d))[$\p{L}\p{N}]+){0,12}|\.{2,}|[.!?;,:()[\]*\n—–-]/gu;
const WORD = /^[$\p{L}\p{N}]/u;
const CONTRACTION = /^(.+?)(n't|'m|'re|'ve|'ll|'d|'s)$/;
const ENDINGS: Record<string, string> = {
  "n't": 'not',
  "'m": 'am',
  "'re": 'are',
  "'ve": 'have',
  "'ll": 'will',
  "'d": 'would',
};
const TAKES_IS = /^(it|that|this|there|here|what|who|where|when|how|he|she|name|\w+(one|body|thing))$/;
const LONGEST_WORD = 64;
/** Words whose repeat is a stammer even after a comma, unlike the second in "thank you, you helped". */
const STAMMERED = new Set(['a', 'the', 'to', 'i', 'my', 'with', 'for', 'and']);

function unaccented(text: string): string {
  // Long runs of combining marks make normalisation quadratic, so they go first.
  return text
    .replace(/´/g, "'")
    .replace(/\p{M}/gu, '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}\0]/gu, '')
    .replace(/[‘’ʼ`′]/g, "'")
    .replace(/[‐‑]/g, '-');
}

function plain(text: string): string {
  return (/^[ -~]*$/.test(text) ? text.toLowerCase().replaceAll('`', "'") : unaccented(text))
    .replace(/\b(dr|mr|mrs|ms|st)\./g, '$1 ')
    .replace(/\b[a-z](?:\.[a-z]\b){1,4}/g, (letters) => letters.replaceAll('.', ''))
    .replace(/, ?(?:like|you know|i mean|well),/g, ' ')
    .replace(/(?<=[a-z] ?)#/g, ' number ');
}

function wordsOf(piece: string, readings: Readings): readonly string[] {
  const reading = readings.get(piece);
  if (reading) return reading;
  if (!/['/-]/.test(piece) || hasDigit(piece)) return [piece];
  if (/[-/]/.test(piece)) return piece.split(/[-/]/).flatMap((part) => wordsOf(part, readings));
  const [, stem, ending] = (piece.includes("'") ? CONTRACTION.exec(piece) : null) ?? [];
  if (stem === undefined || ending === undefined) return [piece];
  const spelledOut = ENDINGS[ending] ?? (TAKES_IS.test(stem) ? 'is' : undefined);
  return [...(readings.get(stem) ?? [stem]), ...(spelledOut === undefined ? [] : [spelledOut])];
}

function split(text: string, readings: Readings): Token[] {
  const tokens: Token[] = [];
  let pause = SENTENCE;
  let sentenceStart = 0;
  for (const piece of plain(text).match(PIECES) ?? []) {
    if (WORD.test(piece)) {
      for (const word of wordsOf(piece.slice(0, LONGEST_WORD), readings)) {
        tokens.push({ word, pause, asked: false });
        pause = NO_PAUSE;
      }
    } else if ('.!?;\n'.includes(piece)) {
      if (piece === '?') for (const token of tokens.slice(sentenceStart)) token.asked = true;
      sentenceStart = tokens.length;
      pause = SENTENCE;
    } else pause = Math.max(pause, CLAUSE);
  }
  return tokens;
}

const stammers = ({ word, pause }: Token, before: Token | undefined): boolean =>
  word === before?.word && (pause === NO_PAUSE || (pause === CLAUSE && STAMMERED.has(word)));

function endOfNumber(tokens: readonly Token[], start: number): number {
  let end = start + 1;
  for (let next = tokens[end]; next && next.pause < SENTENCE && continuesNumber(next.word); next = tokens[end]) end++;
  return end;
}

/** Reads speech as plain words: contractions spelled out, fillers and stammers dropped, numbers as their shapes. */
export function tokenize(text: string, readings: Readings): Token[] {
  const written = split(text, readings);
  const tokens: Token[] = [];
  let resumeAt = 0;
  written.forEach((token, index) => {
    if (index < resumeAt) return;
    if (startsNumber(token.word) || (repeatsDigit(token.word) && startsNumber(written[index + 1]?.word ?? ''))) {
      resumeAt = endOfNumber(written, index);
      if (resumeAt > index + 1) token.word = shapeOfSpoken(written.slice(index, resumeAt).map(({ word }) => word));
      // A lone "one" is more often a pronoun than a number.
      else if (token.word !== 'one') token.word = shapeOf(token.word);
    } else if (stammers(token, tokens.at(-1))) return;
    tokens.push(token);
  });
  return tokens;
}

/** Supplies the pauses and question marks that a transcript left out, at these words. A question lasts for its clause. */
export function punctuate(tokens: readonly Token[], clauses: readonly number[], questions: readonly number[]): void {
  for (const at of [...clauses, ...questions]) {
    const token = tokens[at];
    if (token?.pause === NO_PAUSE) token.pause = CLAUSE;
  }
  for (const start of questions) {
    for (let at = start, token = tokens[at]; token && (at === start || token.pause === NO_PAUSE); token = tokens[++at])
      token.asked = true;
  }
}
