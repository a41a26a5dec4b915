import { z } from 'zod';
import { readTime } from '#lib/domain/events';
import { FINDING_CLASSES, FINDING_RULES, FINDING_SEVERITIES } from '#lib/domain/findings';
import { commaSeparated, fields, listOf, name, oneOf, text, wholeNumber, yesOrNo } from './lenient-schemas.js';
import { TRACKER_KINDS } from './kinds.js';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const HOUR_MS = 3_600_000;

/** Links and caps are stored under it, so it must not change with the way an editor composes accents. */
const storedName = text.normalize().pipe(name);

const address = text
  .refine((url) => URL.canParse(url), { error: 'must be an address', abort: true })
  .refine((url) => {
    const { protocol, hostname } = new URL(url);
    return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.includes(hostname));
  }, 'must be an https address, unless it is on loopback')
  .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold credentials');

// Upper case only, so that a token pasted here is refused and never quoted as a missing variable.
const variable = text
  .overwrite((given) => given.replace(/^\$\{(.*)\}$|^\$/, '$1'))
  .regex(/^[A-Z_][A-Z\d_]{0,99}$/, 'must name an environment variable, in upper case');

const tracker = z.object({
  kind: oneOf(Object.keys(TRACKER_KINDS) as (keyof typeof TRACKER_KINDS)[]),
  url: address.optional(),
  secretEnv: variable,
  timeoutMs: wholeNumber(500, HOUR_MS).default(15_000),
  settleMs: wholeNumber(0, HOUR_MS).default(120_000),
  writeIntervalMs: wholeNumber(0, HOUR_MS).optional(),
  options: z.unknown().default({}),
});

const start = text.transform((given, context) => {
  const reading = readTime(given);
  if (reading.time !== null) return reading.time;
  context.addIssue(reading.fault.replace(/^must be a time/, 'must be a date such as 2026-05-03, or a time'));
  return z.NEVER;
});

const anyOf = <Item>(list: z.ZodType<Item[]>): z.ZodOptional<z.ZodType<Item[]>> =>
  list.refine((items) => items.length > 0, 'must be one value or a list').optional();

const match = z.object({
  class: anyOf(listOf(oneOf(FINDING_CLASSES))),
  severity: anyOf(listOf(oneOf(FINDING_SEVERITIES))),
  // A release's own name may hold a comma.
  release: anyOf(listOf(name, (line) => [...new Set([line, ...commaSeparated(line)])])),
  rule: anyOf(listOf(oneOf(FINDING_RULES))),
});

const route = z.object({
  name: storedName,
  // An empty condition is an error: dropping it would match more findings than intended.
  match: fields(match, { keepEmpty: true }).default({}),
  tracker: storedName,
  project: name.default(''),
  labels: listOf(name).default([]),
  milestone: name.optional(),
  parent: name.transform((given) => given.replace(/^(\d+)\.0$/, '$1')).optional(),
  start: start.optional(),
  maxNewPerDay: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(20),
  announceCalls: yesOrNo.default(false),
});

export const routesSchema = fields(
  z.object({
    trackers: z.record(storedName, fields(tracker)),
    routes: z.array(fields(route)).default([]),
  }),
);
