// The detector guesses a language for any text, and is often wrong about a few words or a list of names. So it is asked
// only about sentences that are mostly made of words that the policy does not know.
import { detectAll } from 'tinyld/light';
import type { ForeignSpan } from '../engine/types.js';
import type { Policy } from '../policies/policy.js';
import { REDACTION } from './markup.js';
import { startsNumber } from './numbers.js';

export type Reader = Pick<Policy, 'languages' | 'phrases'>;

/** The detector's time grows faster than its text, and it learns no more from a longer one. */
const LONGEST_SAMPLE = 200;
const SENTENCE = /.+?(?:[.!?؟।](?= |$)|[。！？]|$)/gu;
/** A script with no spaces gives a word for each character. */
const WORD = new RegExp(
  `${REDACTION.source}|([\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}]|\\p{L}[\\p{L}\\p{M}]+)`,
  'giu',
);
const isCapitalised = (word = ''): boolean => /^\p{Lu}/u.test(word);

const vocabularies = new WeakMap<Policy['phrases'], Set<string>>();

function vocabularyOf(phrases: Policy['phrases']): Set<string> {
  const vocabulary = vocabularies.get(phrases) ?? new Set(JSON.stringify(phrases).match(/\p{L}{2,}/gu));
  vocabularies.set(phrases, vocabulary);
  return vocabulary;
}

interface Passage {
  from: number;
  to: number;
  /** Without names. */
  words: string[];
  names: number;
  /** Those of the words that the policy does not know. */
  strange: string[];
}

function sentencesOf(text: string, { phrases }: Reader): Passage[] {
  const vocabulary = vocabularyOf(phrases);
  const isStrange = (word: string): boolean => !vocabulary.has(word) && !startsNumber(word);
  return [...text.matchAll(SENTENCE)].map(({ 0: sentence, index: from }) => {
    const all = [...sentence.matchAll(WORD)].flatMap(([, word]) => word ?? []);
    const hasCase = /\p{Ll}/u.test(sentence);
    const words = all
      .filter(
        (word, at) =>
          !(hasCase && isCapitalised(word) && (at > 0 || isCapitalised(all[1])) && isStrange(word.toLowerCase())),
      )
      .map((word) => word.toLowerCase());
    return {
      from,
      to: from + sentence.length,
      words,
      names: all.length - words.length,
      strange: words.filter(isStrange),
    };
  });
}

/** Short words are shared by many languages, so beside strange ones they show nothing. */
function isOwn({ words, strange }: Passage): boolean {
  const isLong = (word: string): boolean => word.length > 2;
  const known = words.filter(isLong).length - strange.filter(isLong).length;
  return strange.length === 0 ? words.length >= 2 : known >= 2 && strange.length < words.length * 0.6;
}

/** The code for a language that cannot be named. */
const UNDETERMINED = 'und';
const isLatin = (word: string): boolean => /\p{sc=Latin}/u.test(word);

/** The detector knows few scripts, and one that the policy has no word in is foreign whatever it says. */
function otherLanguage(passage: Passage, policy: Reader): string | undefined {
  const { words, strange } = passage;
  const detected = detectedLanguage(passage, policy.languages ?? []);
  if (detected || words.length === 0 || strange.length < words.length || words.some(isLatin)) return detected;
  return [...vocabularyOf(policy.phrases)].every(isLatin) ? UNDETERMINED : undefined;
}

function detectedLanguage({ words, names, strange }: Passage, own: string[]): string | undefined {
  if (strange.length < 2 || strange.length < words.length * 0.6) return undefined;
  const guesses = detectAll(words.slice(0, LONGEST_SAMPLE).join(' ').slice(0, LONGEST_SAMPLE));
  const [best] = guesses;
  const rival = guesses.find(({ lang }) => own.includes(lang))?.accuracy ?? 0;
  if (!best || best.accuracy <= 2 * rival) return undefined;
  // Lists of names and drugs lack the short words that sentences have.
  const isSentence = strange.length >= words.length * 0.7 && strange.some(({ length }) => length <= 3);
  const isClear = strange.length >= 3 && names < words.length && (isSentence || best.accuracy >= 0.15);
  // "No, soy humano" has only two words that English lacks. Two short ones may be abbreviations.
  const isBrief = words.length === 3 && names === 0 && strange.filter(({ length }) => length <= 3).length === 1;
  const isFarAhead = best.accuracy >= 0.15 && best.accuracy > 10 * rival;
  return best.accuracy === 1 || isClear || (isBrief && isFarAhead) ? best.lang : undefined;
}

/** The sentences of a text without markup that are clearly in none of the policy's languages. */
export function foreignSpans(text: string, policy: Reader): ForeignSpan[] {
  // Neighbours that may be foreign are judged together, since each may be too short to tell.
  const passages: Passage[] = [];
  for (const sentence of sentencesOf(text, policy).filter((each) => !isOwn(each))) {
    const last = passages.at(-1);
    if (last?.to !== sentence.from) passages.push(sentence);
    else {
      for (const list of ['words', 'strange'] as const) for (const word of sentence[list]) last[list].push(word);
      [last.to, last.names] = [sentence.to, last.names + sentence.names];
    }
  }
  return passages.flatMap((passage) => {
    const language = otherLanguage(passage, policy);
    return language ? { language, from: passage.from, to: passage.to } : [];
  });
}

/**
 * For each turn of a call that is too short to tell, such as "OK." or a name: the other language that the call was in
 * then, or that it began in. The texts have no markup.
 */
export function languagesAround(texts: string[], policy: Reader): (string | undefined)[] {
  const languages = texts.map((text) => foreignSpans(text, policy)[0]?.language);
  if (!languages.some(Boolean)) return languages;
  const told = texts.map((text, at) => ({ language: languages[at], speaksOwn: sentencesOf(text, policy).some(isOwn) }));
  let current = told.find(({ language, speaksOwn }) => language ?? speaksOwn)?.language;
  return told.map(({ language, speaksOwn }) => {
    if (language === undefined && !speaksOwn) return current;
    current = language;
    return undefined;
  });
}
