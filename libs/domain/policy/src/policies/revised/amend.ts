import { firstBuiltIn } from '../first-built-in.js';
import { rule } from '../phrases/notation.js';
import type { CUES, PhraseRule } from '../policy.js';

/** Patterns, one a line. Each line of `drop` is how one or more of the rule's own patterns begin. */
interface Amendment {
  match?: string;
  unless?: string;
  drop?: string;
}

export function amended(base: PhraseRule, { match = '', unless = '', drop = '' }: Amendment): PhraseRule {
  const added = rule(match, unless);
  const dropped = rule(drop).match;
  const kept = (patterns: string[]): string[] =>
    patterns.filter((pattern) => !dropped.some((start) => pattern.startsWith(start)));
  return { match: [...kept(base.match), ...added.match], unless: [...kept(base.unless), ...added.unless] };
}

/** A cue of the first policy, amended. */
export const cue = (name: (typeof CUES)[number], amendment: Amendment): PhraseRule =>
  amended(firstBuiltIn.phrases.cues[name], amendment);
