import { uniq } from 'es-toolkit';
import type { z } from 'zod';
import { groupBy } from './collections.js';
import { formatPath, type JsonPath } from './json-text.js';
import { countOf, whole } from './wording.js';

type Issue = z.core.$ZodIssue;

interface Fault {
  path: JsonPath;
  message: string;
}

/** Well within what a rejection keeps, so that the count of the rest is never cut off. */
const MAX_LENGTH = 1500;

/** How the library's own messages begin. A schema's are plain already. */
const LIBRARY_WORDS = /^(Invalid|Too small|Too big|Unrecognized)\b/;

const KINDS: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};
const UNITS: Partial<Record<string, string>> = { string: 'character', array: 'item' };
const kindOf = (type: string): string => KINDS[type] ?? type;

function boundOf(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): string {
  const isLower = issue.code === 'too_small';
  const limit = Number(isLower ? issue.minimum : issue.maximum);
  const [within, beyond] = isLower ? ['at least', 'more than'] : ['at most', 'less than'];
  const bound = issue.exact ? 'exactly' : issue.inclusive === false ? beyond : within;
  const unit = UNITS[issue.origin];
  if (!unit) return `must be ${bound} ${limit}`;
  return bound === 'at least' && limit === 1 ? 'must not be empty' : `must have ${bound} ${countOf(limit, unit)}`;
}

const oneOf = (values: readonly unknown[]): string =>
  `${values.length > 1 ? 'one of ' : ''}${values.map((value) => JSON.stringify(value)).join(', ')}`;

/** What was wanted, if the issue is that the value is of another kind altogether. */
function wantedBy(issue: Issue | undefined): string | undefined {
  if (issue?.path.length !== 0) return undefined;
  return issue.code === 'invalid_type'
    ? kindOf(issue.expected)
    : issue.code === 'invalid_value'
      ? oneOf(issue.values)
      : undefined;
}

function mismatch(wanted: string, { message }: Issue): string {
  const received = /received (\w+)$/.exec(message)?.[1];
  if (received === 'undefined') return `is missing, and must be ${wanted}`;
  return received && !wanted.includes(received) ? `must be ${wanted}, not ${kindOf(received)}` : `must be ${wanted}`;
}

function faultsOf(issue: Issue, above: JsonPath): Fault[] {
  const path = [...above, ...issue.path.map((key) => (typeof key === 'number' ? key : String(key)))];
  const says = (message: string): Fault[] => [{ path, message }];
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ path: [...path, key], message: 'unknown field' }));
  if (!LIBRARY_WORDS.test(issue.message)) return says(issue.message);
  switch (issue.code) {
    case 'invalid_type':
      return says(mismatch(kindOf(issue.expected), issue));
    case 'invalid_value':
      return says(`must be ${oneOf(issue.values)}`);
    case 'too_small':
    case 'too_big':
      return says(boundOf(issue));
    case 'invalid_format':
      return says(issue.format === 'regex' ? `must match ${issue.pattern}` : `must be a valid ${issue.format}`);
    case 'invalid_key':
    case 'invalid_element':
      return issue.issues.flatMap((inner) => faultsOf(inner, path));
    case 'invalid_union': {
      const nearest = issue.errors.find(([first]) => wantedBy(first) === undefined);
      if (nearest) return nearest.flatMap((inner) => faultsOf(inner, path));
      const firsts = issue.errors.flatMap((issues) => issues.slice(0, 1));
      if (firsts[0]) return says(mismatch(uniq(firsts.map(wantedBy)).join(' or '), firsts[0]));
      return says('options' in issue && issue.options ? `must be ${oneOf(issue.options)}` : 'is not a known kind');
    }
    default:
      return says('is not valid');
  }
}

/** The same for one fault on several items of a list, whatever numbers each message has. */
const likenessOf = ({ path, message }: Fault): string =>
  JSON.stringify([path.map((key) => (typeof key === 'number' ? 0 : key)), message.replace(/\d/g, '')]);

function folded([{ path, message }, ...alike]: [Fault, ...Fault[]]): string {
  if (alike.length === 0) return message;
  const list = String(path[path.findLastIndex((key) => typeof key === 'number') - 1]);
  return `${message} (and ${whole(alike.length)} more ${(/^[a-z]+s$/.test(list) ? list : 'items').slice(0, alike.length === 1 ? -1 : undefined)})`;
}

/** Every fault that zod found, in plain words. The path is that of the first, and the others name their own. */
export function describeIssues(error: z.ZodError): Fault {
  const faults = error.issues.flatMap((issue) => faultsOf(issue, []));
  const [first, ...others] = groupBy(faults, likenessOf).values();
  if (!first) return { path: [], message: 'is not valid' };
  let message = folded(first);
  for (const [told, group] of others.entries()) {
    const next = `; at ${formatPath(group[0].path)}: ${folded(group)}`;
    if (message.length + next.length > MAX_LENGTH) {
      message += `; and ${countOf(others.length - told, 'more fault')}`;
      break;
    }
    message += next;
  }
  return { path: first[0].path, message };
}
