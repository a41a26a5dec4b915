import { z } from 'zod';
import { PatternError, PatternParser } from '../speech/pattern.js';
import { BUILT_IN_POLICIES } from './built-in.js';
import { CUES, keySchema, LATER_CUES, listSchema, spelledOutSchema, type Policy } from './policy.js';

const listChange = z.union(
  [listSchema, z.strictObject({ add: listSchema.optional(), remove: listSchema.optional() })],
  {
    error: 'must be a list of texts, or an object with the lists add and remove',
  },
);
const ruleChange = z.strictObject({ match: listChange, unless: listChange }).partial();
const { shape } = spelledOutSchema;

const documentSchema = z.strictObject({
  kind: shape.kind,
  name: shape.name,
  engine: shape.engine.optional(),
  languages: shape.languages,
  extends: z.literal(BUILT_IN_POLICIES.map(({ name }) => name)).optional(),
  phrases: z
    .strictObject({
      fillers: listChange,
      readings: shape.phrases.shape.readings,
      classes: z.record(keySchema, listChange),
      cues: z.partialRecord(z.enum([...CUES, ...LATER_CUES]), ruleChange),
      protected_data: z.record(keySchema, ruleChange),
      escalation_outcomes: z
        .strictObject({ honored: listChange, not_honored: listChange, no_path: listChange, withdrawn: listChange })
        .partial(),
    })
    .partial()
    .optional(),
  messages: shape.messages.partial().optional(),
  severities: shape.severities.partial().optional(),
  switches: shape.switches.partial().optional(),
});

type Path = (string | number)[];
type Complain = (path: Path, message: string) => void;

const complainTo =
  (context: z.RefinementCtx): Complain =>
  (path, message) =>
    context.addIssue({ code: 'custom', path, message });

/** Objects merge, a list replaces, and `{add, remove}` edits a list. */
function applied(base: unknown, change: unknown, path: Path, complain: Complain): unknown {
  if (change === undefined) return base;
  if (typeof change !== 'object' || change === null || Array.isArray(change)) return change;
  const { add, remove } = change as { add?: string[]; remove?: string[] };
  if (Array.isArray(base) || (base === undefined && Array.isArray(add ?? remove))) {
    const entries = (base ?? []) as string[];
    remove?.forEach((entry, index) => {
      if (!entries.includes(entry)) complain([...path, 'remove', index], 'is not in the list that is extended');
    });
    return [...entries.filter((entry) => !remove?.includes(entry)), ...(add ?? [])];
  }
  const merged = new Map<string, unknown>(Object.entries(base ?? {}));
  for (const [key, value] of Object.entries(change))
    merged.set(key, applied(merged.get(key), value, [...path, key], complain));
  return Object.fromEntries(merged);
}

function checkPolicy({ phrases, engine, languages }: Policy, complain: Complain): void {
  if ((engine === 1) !== (languages === undefined))
    complain(['languages'], engine === 1 ? 'needs engine 2' : 'missing; list the languages that the phrases cover');
  for (const cue of LATER_CUES)
    if (engine === 1 && phrases.cues[cue]) complain(['phrases', 'cues', cue], 'needs engine 2');
  const parser = new PatternParser(phrases.classes);
  const parses = (path: Path, parse: () => unknown): boolean => {
    try {
      parse();
      return true;
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      complain(['phrases', ...path], error.message);
      return false;
    }
  };
  // One bad class would otherwise be reported again by everything that uses it.
  const names = new Set([...Object.keys(phrases.classes), 'gap_stop', 'conjunction']);
  if (![...names].every((name) => parses(['classes', name], () => parser.phrases(`@${name}`)))) return;
  for (const group of ['cues', 'protected_data'] as const) {
    for (const [name, rule] of Object.entries(phrases[group])) {
      for (const side of ['match', 'unless'] as const) {
        rule[side].forEach((pattern, index) => parses([group, name, side, index], () => parser.parse(pattern)));
      }
    }
  }
}

/** Reads a policy document, whole or as differences from a built-in policy, and gives it fully spelled out. */
export const policySchema = documentSchema
  .transform(({ extends: base, ...changes }, context) =>
    applied(BUILT_IN_POLICIES.find(({ name }) => name === base) ?? {}, changes, [], complainTo(context)),
  )
  .pipe(spelledOutSchema.superRefine((policy, context) => checkPolicy(policy, complainTo(context))));
