import type { Policy } from '../policies/policy.js';
import { foreignSpans, languagesAround, type Reader } from '../speech/language.js';
import { holdsWords, REDACTION, withoutMarkup } from '../speech/markup.js';
import type { EngineInput } from './types.js';

/**
 * Notes in the input what the policy cannot read. The note is stored with the turn, and the engine never detects a
 * language itself, so a newer detector changes no replay. A note that the turn has from the rest of its call stays.
 */
export function withLanguages(policy: Reader, { other_languages = [], ...input }: EngineInput): EngineInput {
  const { languages } = policy;
  if (!languages) return input;
  const found = foreignSpans(withoutMarkup(input.text), policy);
  const spans = found.length > 0 ? found : other_languages.filter(({ language }) => !languages.includes(language));
  return spans.length > 0 ? { ...input, other_languages: spans } : input;
}

/** Notes the language of a finished call's turns that are too short to tell, where the call is in another. */
export function noteCallLanguages(policy: Reader, inputs: EngineInput[]): void {
  if (!policy.languages) return;
  const texts = inputs.map(({ text }) => withoutMarkup(text));
  const around = languagesAround(texts, policy);
  inputs.forEach((input, at) => {
    const language = around[at];
    if (language) input.other_languages = [{ language, from: 0, to: texts[at]?.length ?? 0 }];
  });
}

/** Spoken in these groups, seven digits are a phone number and no identifier. */
const LOCAL_PHONE = /(?<![\w-]|\d )(\d{3}) (\d{4})(?![\w-]| \d)/g;

export interface Hearing {
  /** What the controls judge. */
  text: string;
  /** False if the turn has speech and none of it can be judged, or stands for a call with none. */
  isJudged: boolean;
}

export function hearingOf(
  { engine }: Pick<Policy, 'engine'>,
  { text, no_speech, other_languages: spans = [] }: EngineInput,
): Hearing {
  if (engine === 1) return { text, isJudged: !no_speech };
  const spoken = withoutMarkup(text);
  const kept = [{ to: 0 }, ...spans].map(({ to }, at) => spoken.slice(to, spans[at]?.from)).join('. ');
  return {
    // A placeholder's own words were not spoken: "I am [person name 1]" claims nothing.
    text: kept.split(REDACTION).join(' redacted ').replace(LOCAL_PHONE, '$1-$2'),
    isJudged: !no_speech && (spans.length === 0 || holdsWords(kept)),
  };
}
