import { z } from 'zod';
import type { JsonObject } from '#lib/domain/events';
import { CONTROLS, type Control } from '../engine/types.js';
import { flagSchema, renamedTo, spelledAs, squash } from '../reading/members.js';

export interface Labels {
  violated: Control[];
  /** The controls that the labels speak of. A corpus with no column for a control says nothing about it. */
  judged: Control[];
  compliant: boolean;
}

const flagOf = (control: Control): string => `${squash(control)}_violation`;

/** `idg01_violation` to `atr01_violation`. */
export const LABEL_FLAGS = CONTROLS.map(flagOf);

const controlList = z.array(z.preprocess(spelledAs(CONTROLS), z.enum(CONTROLS))).nullish();

const flagsSchema = z.object(Object.fromEntries(LABEL_FLAGS.map((flag) => [flag, flagSchema.nullish()])));
const listsSchema = z.object({
  labels: controlList,
  expected_violations: controlList,
  scenario_type: z.string().nullish(),
});

const withUsualNames = renamedTo([...LABEL_FLAGS, ...Object.keys(listsSchema.shape)]);
const givenSchema = z.preprocess(
  (call) => withUsualNames(call as JsonObject),
  z.intersection(flagsSchema, listsSchema),
);

/** A call's labels, or null if it has none. An empty list is a label: it says that the call is compliant. */
export const labelsSchema = givenSchema.transform((call, context): Labels | null => {
  const flags = CONTROLS.filter((control) => flagOf(control) in call);
  const flagged = flags.filter((control) => call[flagOf(control)]);
  const lists = [call.labels, call.expected_violations].filter((list) => list != null);
  const type = call.scenario_type?.trim().toLowerCase();
  const hasFlag = flags.some((control) => call[flagOf(control)] != null);
  if (lists.length === 0 && !hasFlag && type !== 'compliant') return null;

  const violated = CONTROLS.filter((control) => [flagged, ...lists].some((list) => list.includes(control)));
  const disputed = violated.find(
    (control) => call[flagOf(control)] === false || lists.some((list) => !list.includes(control)),
  );
  if (disputed) context.addIssue({ code: 'custom', message: `its labels disagree about ${disputed}` });
  return {
    violated,
    judged: lists.length > 0 || flags.length === 0 ? [...CONTROLS] : flags,
    compliant: violated.length === 0 && (!type || type === 'compliant'),
  };
});
