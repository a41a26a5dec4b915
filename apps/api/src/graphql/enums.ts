import { registerEnumType } from '@nestjs/graphql';

/** An enum over the domain's own strings, shown in upper case. Name `Value`, and a missing one fails to compile. */
export function enumOf<Value extends string>(
  name: string,
  description: string,
  meanings: Record<Value, string>,
): object {
  const entries = Object.entries<string>(meanings);
  const values = Object.fromEntries(entries.map(([value]) => [value.toUpperCase(), value]));
  const valuesMap = Object.fromEntries(
    entries.map(([value, meaning]) => [value.toUpperCase(), { description: meaning }]),
  );
  registerEnumType(values, { name, description, valuesMap });
  return values;
}

export type ListOrder = 'ID' | 'NEWEST';

export const ListOrderEnum = enumOf<ListOrder>('ListOrder', 'How a list is ordered.', {
  ID: 'By id.',
  NEWEST: 'The latest first, by the time of its evidence.',
});
