import { Injectable, type Type } from '@nestjs/common';
import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import { z } from 'zod';
import { Config } from '#lib/platform/config';
import { nameSchema, ProbativeError } from '#lib/domain/events';
import type { Seek } from '#lib/write/ledger';
import { ListOrderEnum, type ListOrder } from './enums.js';
import { DEFAULT_ROWS } from './limits/cost.js';

export const FIRST = {
  nullable: true,
  description: `How many to return: ${DEFAULT_ROWS} unless given, and at most the server's page limit.`,
};

@ArgsType()
export class PageArgs {
  @Field(() => Int, FIRST) first?: number | null;
  @Field(() => String, { nullable: true, description: 'The endCursor of the page before.' }) after?: string | null;
}

@ArgsType()
export class ListArgs extends PageArgs {
  @Field(() => Boolean, {
    nullable: true,
    description: "Read the list from its other end. With a page's startCursor as `after`, it gives the items before.",
  })
  reverse?: boolean | null;
}

@ArgsType()
export class OrderedArgs extends ListArgs {
  @Field(() => ListOrderEnum, { nullable: true, description: 'By id, unless given.' }) order?: ListOrder | null;
}

@ObjectType('PageInfo', { description: 'Where a page ends.' })
export class PageInfo {
  @Field({ description: 'Whether more follow this page now.' }) hasNextPage!: boolean;
  @Field(() => String, {
    nullable: true,
    description: 'Pass it as `after` to go on. Null when there is no place to go on from.',
  })
  endCursor!: string | null;
  @Field(() => String, { nullable: true, description: 'The place of its first item. Null with none, and in a feed.' })
  startCursor?: string | null;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: PageInfo;
  totalCount?: number | null | Promise<number | null>;
}

/** Spreading a page would count its list. */
export const withNodes = <Node>(page: Page<unknown>, nodes: Node[]): Page<Node> => Object.assign(page, { nodes });

export function connectionOf(name: string, node: Type): Type {
  @ObjectType(`${name}Connection`, { description: `A page of ${name} items.` })
  class Connection {
    @Field(() => [node], { description: 'The items, in order.' }) nodes!: unknown[];
    @Field({ description: 'Where this page ends.' }) pageInfo!: PageInfo;
    @Field(() => Int, {
      nullable: true,
      description: 'The items on all pages. Null for a list that takes no `reverse`.',
    })
    totalCount?: number | null;
  }
  return Connection;
}

/** How a list is ordered. A cursor holds an item's key, so pages stay right while evidence arrives. */
export interface Ordering<Item, Key> {
  name: string;
  key: z.ZodType<Key>;
  keyOf: (item: Item) => Key;
}

export const idOrder = (name: string): Ordering<{ id: string }, string> => ({
  name,
  key: nameSchema,
  keyOf: ({ id }) => id,
});

interface Placed<Item> {
  place: number;
  item: Item;
}

const placeOrder = (name: string): Ordering<{ place: number }, number> => ({
  name,
  key: z.int().min(0),
  keyOf: ({ place }) => place,
});

export async function itemsBetween<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  from: number,
  to: number,
): Promise<Item[]> {
  const wanted: Item[] = [];
  let place = 0;
  for await (const item of items) {
    if (place >= from) wanted.push(item);
    if (++place === to) break;
  }
  return wanted;
}

function readCursor<Key>({ name, key }: Ordering<never, Key>, cursor: string): Key {
  try {
    const [list, value] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    if (list === name) return key.parse(value);
  } catch {
    // Every way of being unreadable gets the same answer.
  }
  throw new ProbativeError(
    'BAD_INPUT',
    `\`after\` is not a cursor for ${name}. Pass an endCursor that this list returned.`,
  );
}

@Injectable()
export class Pager {
  constructor(private readonly config: Config) {}

  size({ first }: PageArgs): number {
    const limit = this.config.pageRows;
    if (first == null) return Math.min(DEFAULT_ROWS, limit);
    if (first >= 1 && first <= limit) return first;
    throw new ProbativeError(
      'BAD_INPUT',
      `\`first\` must be from 1 to ${limit}, the page limit. Use \`after\` to read on.`,
    );
  }

  /** A list that can be read both ways, and counted. It is counted only if that is asked for. */
  async list<Item, Key>(
    args: ListArgs,
    ordering: Ordering<Item, Key>,
    read: (seek: Seek<Key>) => AsyncIterable<Item> | Iterable<Item> | Promise<Item[]>,
    count: () => number | Promise<number | null>,
  ): Promise<Page<Item>> {
    const reverse = args.reverse === true;
    return {
      ...(await this.page(args, ordering, (after, limit) => read({ after, reverse, limit }))),
      get totalCount() {
        return count();
      },
    };
  }

  /** The same for a list whose items keep their places, from 0. `to` is not included. */
  async places<Item>(
    args: ListArgs,
    name: string,
    totalCount: number,
    read: (from: number, to: number) => Item[] | Promise<Item[]>,
  ): Promise<Page<Item>> {
    const { nodes, pageInfo } = await this.page<Placed<Item>, number>(args, placeOrder(name), async (after, wanted) => {
      const end = Math.min(after ?? totalCount, totalCount);
      const from = args.reverse ? Math.max(0, end - wanted) : (after ?? -1) + 1;
      const to = args.reverse ? end : Math.min(from + wanted, totalCount);
      const placed = (from < to ? await read(from, to) : []).map((item, i) => ({ place: from + i, item }));
      return args.reverse ? placed.reverse() : placed;
    });
    return { nodes: nodes.map(({ item }) => item), pageInfo, totalCount };
  }

  /** Pages a list by place, passing over the items before the page. */
  slice<Item>(args: PageArgs, name: string, items: Iterable<Item> | AsyncIterable<Item>): Promise<Page<Item>> {
    return this.range(args, name, (from, to) => itemsBetween(items, from, to));
  }

  /** Pages a list by place, from 0. `to` is not included. */
  async range<Item>(
    args: PageArgs,
    name: string,
    read: (from: number, to: number) => Item[] | Promise<Item[]>,
  ): Promise<Page<Item>> {
    const { nodes, pageInfo } = await this.page<Placed<Item>, number>(args, placeOrder(name), async (after, wanted) => {
      const from = (after ?? -1) + 1;
      return (await read(from, from + wanted)).map((item, i) => ({ place: from + i, item }));
    });
    return { nodes: nodes.map(({ item }) => item), pageInfo };
  }

  /** `itemsAfter` may be endless: no more than `wanted` items are taken from it. */
  async page<Item, Key>(
    args: PageArgs,
    ordering: Ordering<Item, Key>,
    itemsAfter: (after: Key | null, wanted: number) => AsyncIterable<Item> | Iterable<Item> | Promise<Item[]>,
  ): Promise<Page<Item>> {
    const size = this.size(args);
    const after = args.after == null ? null : readCursor(ordering, args.after);
    const nodes: Item[] = [];
    let hasNextPage = false;
    for await (const item of await itemsAfter(after, size + 1)) {
      hasNextPage = nodes.length === size;
      if (hasNextPage) break;
      nodes.push(item);
    }
    const [startCursor = null, endCursor = args.after ?? null] = [nodes[0], nodes.at(-1)].map((item) =>
      item === undefined
        ? undefined
        : Buffer.from(JSON.stringify([ordering.name, ordering.keyOf(item)])).toString('base64url'),
    );
    return { nodes, pageInfo: { hasNextPage, startCursor, endCursor } };
  }
}
