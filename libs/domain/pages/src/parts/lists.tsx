import { omit } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import { withQuery, type Query } from '../frame/links.js';
import { oneOf, type PageRequest } from '../frame/page.js';

export interface Connection<Node> {
  nodes: Node[];
  totalCount: number | null;
  pageInfo: { hasNextPage: boolean; startCursor: string | null; endCursor: string | null };
}

/** The orders that a list offers, the usual one first. `reverse` is against the API's own order. */
type Sorts = Record<string, { label: string; reverse: boolean }>;

const byTime = (apiGivesOldest: boolean): Sorts => ({
  newest: { label: 'newest first', reverse: apiGivesOldest },
  oldest: { label: 'oldest first', reverse: !apiGivesOldest },
});

export const FROM_NEWEST = byTime(false);
export const FROM_OLDEST = byTime(true);

export const inOrderOf = (what: string): Sorts => ({
  ascending: { label: `by ${what}`, reverse: false },
  descending: { label: `by ${what}, the last first`, reverse: true },
});

interface ListKind {
  noun: string;
  sorts: Sorts;
  /** Of its section, where it is not the whole page. It also sets its parameters apart from other lists'. */
  anchor?: string;
}

interface Steps {
  first: string | null;
  previous: string | null;
  next: string | null;
}

export interface List<Node> extends Steps {
  nodes: Node[];
  total: number | null;
  noun: string;
  sort: string;
  otherSorts: { label: string; href: string }[];
}

/** One page of a list. Its place and its order are in the address, beside the page's filters. */
export async function readList<Node>(
  { path, params }: PageRequest,
  { noun, sorts, anchor }: ListKind,
  read: (place: { after?: string; reverse: boolean }, sort: string) => Promise<Connection<Node>>,
): Promise<List<Node>> {
  const nameOf = (param: string): string => (anchor ? `${anchor}-${param}` : param);
  const [after, before] = [params[nameOf('after')], params[nameOf('before')]];
  const sort = oneOf(Object.keys(sorts), params[nameOf('sort')]) ?? Object.keys(sorts)[0] ?? '';
  const isBackwards = before !== undefined;
  const reverse = (sorts[sort]?.reverse ?? false) !== isBackwards;
  const { nodes, totalCount, pageInfo } = await read({ after: before ?? after, reverse }, sort);

  const others = omit(params, [nameOf('after'), nameOf('before')]);
  const addressOf = (changes: Query): string =>
    withQuery(path, { ...others, ...changes }) + (anchor ? `#${anchor}` : '');
  const step = (param: string, cursor: string | null): string | null =>
    cursor && addressOf({ [nameOf(param)]: cursor });
  const onward = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  const back = (before ?? after) === undefined ? null : pageInfo.startCursor;
  const previous = step('before', isBackwards ? onward : back);
  return {
    nodes: isBackwards ? nodes.toReversed() : nodes,
    total: totalCount,
    noun,
    sort: sorts[sort]?.label ?? '',
    otherSorts: Object.entries(sorts)
      .filter(([name]) => name !== sort)
      .map(([name, { label }]) => ({
        label,
        href: addressOf({ [nameOf('sort')]: name }),
      })),
    first: previous !== null || (nodes.length === 0 && (before ?? after) !== undefined) ? addressOf({}) : null,
    previous,
    next: step('after', isBackwards ? back : onward),
  };
}

export function Pager({ label, first, previous, next }: Steps & { label: string }): VNode | null {
  if ((first ?? previous ?? next) === null) return null;
  return (
    <nav class="pager legend" aria-label={label}>
      {first !== null && <a href={first}>First page</a>}
      {previous !== null && (
        <a href={previous} rel="prev">
          Previous page
        </a>
      )}
      {next !== null && (
        <a href={next} rel="next">
          Next page
        </a>
      )}
    </nav>
  );
}

interface Props {
  list: List<unknown>;
  /** Said in place of a list that has no item at all. */
  empty: ComponentChildren;
  children: ComponentChildren;
}

/** A page of items, with their total, their order and the way to the others. */
export function Listed({ list, empty, children }: Props): VNode {
  const { nodes, total, noun, sort, otherSorts, first, previous, next } = list;
  if (nodes.length === 0 && first === null) return <p class="none">{empty}</p>;
  const isPart = (first ?? previous ?? next) !== null;
  return (
    <>
      <p>
        <strong>{total === null ? `Too many ${noun}s to count` : countOf(total, noun)}</strong>
        {total !== 1 && `, ${sort}`}
        {isPart && `; ${nodes.length} on this page`}.{' '}
        {total !== 1 &&
          otherSorts.map(({ label, href }) => [
            <a class="pager" href={href}>
              Sort {label}
            </a>,
            ' ',
          ])}
      </p>
      {nodes.length > 0 && children}
      <Pager label={`Pages of ${noun}s`} {...list} />
    </>
  );
}
