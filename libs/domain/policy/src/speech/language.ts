import { detectAll } from 'tinyld/light';
import type { ForeignSpan } from '../engine/types.js';
import { REDACTION } from './markup.js';
import { DOUBTFUL, TELLTALES } from './telltales.js';

/** The code for a language that cannot be named. */
const UNDETERMINED = 'und';
/** With no telltale, fewer words than this may be a list of names or drugs. */
const ENOUGH_WORDS = 5;
/** The detector's time grows faster than its text, and it learns no more from a longer one. */
const LONGEST_SAMPLE = 200;

const PIECES = new RegExp(`${REDACTION.source}|(\\p{L}[\\p{L}\\p{M}'’]*)|([.!?。！？؟।])(?!\\d)`, 'giu');
const CAPITALISED = /^\p{Lu}\p{Ll}/u;

const LANGUAGES_OF = new Map<string, string[]>();
for (const [language, words] of Object.entries(TELLTALES))
  for (const word of words) LANGUAGES_OF.set(word, [...(LANGUAGES_OF.get(word) ?? []), language]);

interface Word {
  from: number;
  to: number;
  /** In lower case, with no accents. */
  plain: string;
  /** Those of which it is a telltale. */
  languages: string[];
  isOwn: boolean;
  isName: boolean;
  isLatin: boolean;
  isDoubtful: boolean;
}

interface Passage {
  from: number;
  to: number;
  words: Word[];
}

function wordOf(written: string, from: number, opens: boolean, own: string[]): Word {
  const lower = written.slice(0, 40).toLowerCase();
  const isAscii = /^[a-z]+$/.test(lower);
  const plain = isAscii ? lower : lower.normalize('NFD').replace(/[\p{M}'’]/gu, '');
  const languages = LANGUAGES_OF.get(plain) ?? [];
  const isLatin = isAscii || /\p{Script=Latin}/u.test(lower);
  const isName = !opens && isLatin && CAPITALISED.test(written);
  const isOwn = languages.some((language) => own.includes(language));
  const isDoubtful = isAscii && DOUBTFUL.has(plain);
  return { from, to: from + written.length, plain, languages, isOwn, isName, isLatin, isDoubtful };
}

function sentencesOf(text: string, own: string[]): Passage[] {
  const sentences: Passage[] = [];
  let sentence: Passage = { from: 0, to: text.length, words: [] };
  for (const { 1: word, 2: stop, index } of text.matchAll(PIECES)) {
    if (word) sentence.words.push(wordOf(word, index, sentence.words.length === 0, own));
    else if (stop && sentence.words.length > 0) {
      sentences.push({ ...sentence, to: index + 1 });
      sentence = { from: index + 1, to: text.length, words: [] };
    }
  }
  return sentence.words.length > 0 ? [...sentences, sentence] : sentences;
}

const isOwn = (word: Word): boolean => word.isOwn;
const tellsOther = (word: Word): boolean => !word.isOwn && !word.isName && (word.languages.length > 0 || !word.isLatin);
const isSure = (word: Word): boolean => tellsOther(word) && !word.isDoubtful;

function detected(text: string, words: Word[]): { lang: string; accuracy: number }[] {
  const sample = words.slice(0, LONGEST_SAMPLE).map(({ from, to }) => text.slice(from, to));
  return detectAll(sample.join(' ').slice(0, LONGEST_SAMPLE));
}

function commonestLanguage(words: Word[]): string | undefined {
  const counts = new Map<string, number>();
  for (const language of words.flatMap(({ languages }) => languages))
    counts.set(language, (counts.get(language) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The language of these words, if it is clearly not one of the policy's own. */
function otherLanguage(text: string, all: Word[], own: string[]): string | undefined {
  // A sentence's first word may be part of a name too, as in "Buenos Aires".
  const words = all.filter((word, at) => !word.isName && !word.isOwn && !(at === 0 && all[1]?.isName));
  const told = words.filter(tellsOther);
  const unlatin = words.filter(({ isLatin }) => !isLatin);
  if (unlatin.length * 2 >= words.length && unlatin.some(({ from, to }) => to - from > 1)) {
    const language = detected(text, unlatin)[0]?.lang ?? UNDETERMINED;
    return own.includes(language) ? undefined : language;
  }
  const sure = new Set(told.filter(isSure).map(({ plain }) => plain)).size;
  const named = commonestLanguage(told);
  const fitting = words.filter((word) => tellsOther(word) || word.isDoubtful).length;
  if (sure >= 2 || (sure === 1 && fitting * 2 > words.length)) return named;
  if (told.length >= 2 && words.length >= 4 && fitting === words.length) return named;

  const spelledOut = words.filter(({ plain, isDoubtful }) => plain.length > 1 && !isDoubtful);
  // Sentences have short words, which lists of names and drugs lack.
  const isSentence =
    spelledOut.length >= ENOUGH_WORDS && spelledOut.filter(({ plain }) => plain.length <= 3).length >= 2;
  if (sure === 0 && !isSentence) return undefined;
  const [best, ...rest] = detected(text, words);
  if (!best || own.includes(best.lang)) return undefined;
  if (sure === 1 && best.lang === named) return named;
  const rival = rest.find(({ lang }) => own.includes(lang))?.accuracy ?? 0;
  if (!isSentence || rival * 2 > best.accuracy) return undefined;
  return best.accuracy > 0.5 ? best.lang : UNDETERMINED;
}

/** Speech with no punctuation can change language anywhere, so each stretch between own words is looked at. */
function stretchesOf({ from, to, words }: Passage, text: string, own: string[]): ForeignSpan[] {
  if (!words.some(isSure)) return [];
  const edges = [-1, ...words.flatMap((word, at) => (word.isOwn ? [at] : [])), words.length];
  return edges.slice(1).flatMap((end, at) => {
    const start = (edges[at] ?? 0) + 1;
    const stretch = words.slice(start, end);
    const told = stretch.filter(tellsOther);
    const language = told.filter(isSure).length >= 3 && otherLanguage(text, told, own);
    if (!language) return [];
    return {
      language,
      from: start === 0 ? from : (told[0]?.from ?? from),
      to: end === words.length ? to : (told.at(-1)?.to ?? to),
    };
  });
}

/** The sentences of a text without markup that are clearly in none of these languages. */
export function foreignSpans(text: string, own: string[]): ForeignSpan[] {
  // Neighbours with no word of the policy's languages are judged together. A borrowed "member ID" does not count.
  const passages: (Passage & { isMixed: boolean })[] = [];
  for (const sentence of sentencesOf(text, own)) {
    const owned = sentence.words.filter(isOwn).length;
    const isMixed = owned > 0 && (owned > 2 || sentence.words.filter(isSure).length < Math.max(2, owned));
    const last = passages.at(-1);
    if (last && !last.isMixed && !isMixed) {
      for (const word of sentence.words) last.words.push(word);
      last.to = sentence.to;
    } else passages.push({ ...sentence, isMixed });
  }
  return passages.flatMap((passage) => {
    if (passage.isMixed) return stretchesOf(passage, text, own);
    // "Hola!" before an English greeting hides nothing.
    const isAside = passages.length > 1 && passage.words.length === 1 && passage.words[0]?.isLatin === true;
    const language = !isAside && otherLanguage(text, passage.words, own);
    if (!language) return [];
    return { language, from: passage.from, to: passage === passages.at(-1) ? text.length : passage.to };
  });
}

/**
 * For each turn of a call that is too short to tell, such as "OK." or a name: the other language that the call was in
 * then, or that it began in. The texts have no markup.
 */
export function languagesAround(texts: string[], own: string[]): (string | undefined)[] {
  const told = texts.map((text) => ({
    language: foreignSpans(text, own)[0]?.language,
    speaksOwn: sentencesOf(text, own).some(({ words }) => words.some(isOwn)),
  }));
  let current = told.find(({ language, speaksOwn }) => language ?? speaksOwn)?.language;
  return told.map(({ language, speaksOwn }) => {
    if (language === undefined && !speaksOwn) return current;
    current = language;
    return undefined;
  });
}
