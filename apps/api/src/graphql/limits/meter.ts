import { sum } from 'es-toolkit';
import {
  defaultFieldResolver,
  getNamedType,
  getNullableType,
  isCompositeType,
  isIntrospectionType,
  isListType,
  isObjectType,
  type FieldNode,
  type GraphQLFieldResolver,
  type GraphQLResolveInfo,
  type GraphQLSchema,
} from 'graphql';
import { costOf } from './cost.js';
import { turnToOpen } from './pace.js';
import { QueryLimitError, type QueryLimits } from './query-limit.js';

type Resolver = GraphQLFieldResolver<unknown, object>;

const itemCosts = new WeakMap<FieldNode, number>();
const spent = new WeakMap<object, number>();
const cutOff = new WeakMap<object, QueryLimitError>();

/** Set when a request's answer is incomplete, and so must not be sent. */
export const whyCutOff = (context: object): QueryLimitError | undefined => cutOff.get(context);

/** What one item of a list adds to the answer, leaving out the lists inside it, which are counted in their turn. */
function itemCost({ fieldNodes, returnType, schema, fragments }: GraphQLResolveInfo): number {
  return sum(
    fieldNodes.map((node) => {
      const cost =
        itemCosts.get(node) ??
        costOf(node.selectionSet, getNamedType(returnType), {
          schema,
          fragments,
          rowsOf: () => undefined,
          itemsOf: () => 0,
        });
      itemCosts.set(node, cost);
      return cost;
    }),
  );
}

/** No estimate knows how long a list without pages is, so each list is charged to its request before it is opened. */
export function meterLists(schema: GraphQLSchema, limits: QueryLimits): GraphQLSchema {
  const refusal = new QueryLimitError(
    'COST_LIMIT',
    limits,
    'costs too much',
    'Ask for smaller pages with `first`, or open fewer lists inside each other.',
  );

  function charge(context: object, items: unknown, info: GraphQLResolveInfo): unknown {
    if (cutOff.has(context)) return [];
    const total = (spent.get(context) ?? 0) + (Array.isArray(items) ? items.length * itemCost(info) : 0);
    spent.set(context, total);
    if (total <= limits.graphqlCost) return items;
    // Only this list fails, and the rest come back empty: an error for each would cost more than the answer.
    cutOff.set(context, refusal);
    throw refusal;
  }

  /** In slices, so that the lists inside the first can be charged before the last take memory. */
  async function paced(context: object, items: unknown): Promise<unknown> {
    if (Array.isArray(items)) await turnToOpen(context, items.length);
    return cutOff.has(context) ? [] : items;
  }

  const metered =
    (resolve: Resolver): Resolver =>
    (source, args, context, info) => {
      if (cutOff.has(context)) return [];
      const result = resolve(source, args, context, info);
      return result instanceof Promise
        ? result.then((items) => paced(context, charge(context, items, info)))
        : charge(context, result, info);
    };

  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    for (const field of Object.values(type.getFields())) {
      if (isListType(getNullableType(field.type)) && isCompositeType(getNamedType(field.type)))
        field.resolve = metered(field.resolve ?? defaultFieldResolver);
    }
  }
  return schema;
}
