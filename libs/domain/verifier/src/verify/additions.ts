import type { CaveatCode } from '#lib/domain/campaigns';
import { isObject, parseStrictJson } from '#lib/domain/events';
import { jsonFile, type Output } from '#lib/domain/kinds';
import { MAX_DEPTH } from './differences.js';

// What each rules revision added to the results. An older bundle lacks these, and that is no difference.
// They are listed one by one: if any absent member were excused, naming an old revision would hide any figure.

interface Additions {
  revision: number;
  /** By file: the paths of new members, where a list stands for each of its items. */
  members: [file: RegExp, path: string][];
  /** Tables that gained a last column. */
  columns: RegExp[];
  caveats: CaveatCode[];
  files: RegExp[];
}

export const ADDITIONS: Additions[] = [
  {
    revision: 2,
    members: [
      [/^results\/overview\.json$/, 'releases.doubts'],
      [/^results\/overview\.json$/, 'evaluations'],
      [/^results\/overview\.json$/, 'checks'],
      [/^results\/overview\.json$/, 'callRates'],
      [/^results\/overview\.json$/, 'senders'],
      [/^results\/overview\.json$/, 'notComputed.callMonths'],
      [/^results\/campaigns\/.*\/substrate\.json$/, 'doubts'],
      [/^results\/campaigns\/.*\.json$/, 'caveats.campaignId'],
      [/^results\/releases\/.*\.json$/, 'verdict.caveats.campaignId'],
      [/^results\/releases\/.*\/substrate\.json$/, 'verdict.doubts'],
      [/^results\/releases\/.*\/summary\.json$/, 'substrate_verdict.doubts'],
      [/^results\/releases\/.*\/summary\.json$/, 'substrate_verdict.last_results'],
    ],
    columns: [/^results\/releases\/.*\/matrix\.csv$/],
    caveats: ['ERRORED_WITHOUT_RATE', 'REPEATED_CLAIM_ID', 'TURNS_MISSING', 'UNKNOWN_TRANSPORT', 'UNREADABLE_TIME'],
    files: [/^results\/sessions\/(calls|rates)\.csv$/],
  },
];

function without(value: unknown, path: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => without(item, path));
  if (!isObject(value)) return value;
  const [first, ...rest] = path;
  const kept = Object.entries(value).filter(([key]) => key !== first || rest.length > 0);
  return Object.fromEntries(kept.map(([key, member]) => [key, key === first ? without(member, rest) : member]));
}

function before(output: Output, { members, columns, caveats }: Additions): Output {
  const { path, text } = output;
  if (columns.some((file) => file.test(path))) return { ...output, text: text.replace(/,[^,\r\n]*\r\n/g, '\r\n') };
  if (!/^results\/(overview|(campaigns|releases)\/.*)\.json$/.test(path)) return output;
  const isNew = (caveat: unknown): boolean => isObject(caveat) && caveats.some((code) => code === caveat.code);
  const value: unknown = JSON.parse(text, (key, member: unknown) =>
    key === 'caveats' && Array.isArray(member) ? member.filter((caveat) => !isNew(caveat)) : member,
  );
  const added = members.filter(([file]) => file.test(path));
  return jsonFile(
    path,
    added.reduce((rest, [, member]) => without(rest, member.split('.')), value),
  );
}

/** A result without what has been added since a revision. None, if the whole of it has. */
export function withoutAdditionsSince(revision: number, output: Output): Output[] {
  const later = ADDITIONS.filter((additions) => additions.revision > revision);
  if (later.some(({ files }) => files.some((file) => file.test(output.path)))) return [];
  return [later.reduceRight(before, output)];
}

/** Revision 1 cited some events in the order of their arrival. That order is no figure, so it is not compared. */
export function withCitationsSorted(text: string): string {
  const { value, fault } = parseStrictJson(text, MAX_DEPTH);
  const sorted = (key: string, member: unknown): unknown =>
    key === 'eventIds' && Array.isArray(member) ? member.toSorted() : member;
  return fault ? text : JSON.stringify(value, sorted, 2);
}
