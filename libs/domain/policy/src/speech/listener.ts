import { CUES, LATER_CUES, type Cue, type Policy } from '../policies/policy.js';
import { Matcher } from './matcher.js';
import { PatternParser } from './pattern.js';
import { PatternIndex } from './pattern-index.js';
import { punctuate, tokenize, type Readings } from './tokenize.js';

/** One turn's speech. Positions count words. */
export interface Heard {
  positions(cue: Cue): readonly number[];
  has(...anyOf: Cue[]): boolean;
  /** Where the last of these cues was, or -1. Of two that contradict each other, the later one stands. */
  last(...anyOf: Cue[]): number;
  asksQuestion: boolean;
  /** Each kind of protected data that was asked for or given, by name, and where it first was. */
  protectedData: { kind: string; position: number }[];
}

export class Listener {
  private readonly readings: Readings;
  private readonly index = new PatternIndex();
  private readonly cues: Map<Cue, Matcher>;
  private readonly dataKinds: [string, Matcher][];

  constructor(phrases: Policy['phrases']) {
    const parser = new PatternParser(phrases.classes);
    this.readings = new Map<string, string[]>([
      ...Object.entries(phrases.readings).map(([word, reading]): [string, string[]] => [word, reading.split(' ')]),
      ...phrases.fillers.map((filler): [string, string[]] => [filler, []]),
    ]);
    this.cues = new Map(
      [...CUES, ...LATER_CUES].flatMap((cue) => {
        const rule = phrases.cues[cue];
        return rule ? [[cue, new Matcher(rule, parser, this.index)] as const] : [];
      }),
    );
    // Sorted, because the order of keys is no part of a policy's digest.
    this.dataKinds = Object.entries(phrases.protected_data)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([kind, rule]) => [kind, new Matcher(rule, parser, this.index)]);
  }

  hear(text: string): Heard {
    const tokens = tokenize(text, this.readings);
    const turn = this.index.lookUp(tokens);
    const found = new Map<Cue, number[]>();
    const positions = (cue: Cue): number[] => {
      let starts = found.get(cue);
      if (!starts) found.set(cue, (starts = this.cues.get(cue)?.find(turn) ?? []));
      return starts;
    };
    if (this.cues.has('clause_start') || this.cues.has('question_start'))
      punctuate(tokens, positions('clause_start'), positions('question_start'));
    const protectedData: Heard['protectedData'] = [];
    for (const [kind, matcher] of this.dataKinds) {
      const [position] = matcher.find(turn);
      if (position !== undefined) protectedData.push({ kind, position });
    }
    return {
      positions,
      has: (...anyOf) => anyOf.some((cue) => positions(cue).length > 0),
      last: (...anyOf) => Math.max(...anyOf.map((cue) => positions(cue).at(-1) ?? -1)),
      asksQuestion: tokens.some(({ asked }) => asked),
      protectedData,
    };
  }
}
