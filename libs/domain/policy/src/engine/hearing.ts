import type { Policy } from '../policies/policy.js';
import { foreignSpans } from '../speech/language.js';
import { holdsWords, withoutMarkup } from '../speech/markup.js';
import type { EngineInput } from './types.js';

/**
 * Notes in the input what the policy cannot read. The note is stored with the turn, and the engine never detects a
 * language itself, so a newer detector changes no replay.
 */
export function withLanguages(
  { languages }: Pick<Policy, 'languages'>,
  { other_languages, ...input }: EngineInput,
): EngineInput {
  const spans = languages ? foreignSpans(withoutMarkup(input.text), languages) : [];
  return spans.length > 0 ? { ...input, other_languages: spans } : input;
}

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
  return { text: kept, isJudged: !no_speech && (spans.length === 0 || holdsWords(kept)) };
}
