import type { JsonObject } from '#lib/domain/events';
import { toColumns, toRows, type Attempt } from '#lib/domain/trials';

export const encodeAttempts = (attempts: Attempt[]): string => JSON.stringify(toColumns(attempts));
export const decodeAttempts = (text: string): Attempt[] => toRows(JSON.parse(text) as JsonObject) as Attempt[];

/** Tallies and clusters hold maps and big integers, and JSON has neither. */
export const encodeSums = (sums: unknown): string =>
  JSON.stringify(sums, (_, value: unknown) => {
    if (typeof value === 'bigint') return value.toString();
    return value instanceof Map ? { map: [...value].map(([key, sum]: [string, unknown]) => ({ key, sum })) } : value;
  });

/** Every string but a map's key is an integer. */
export const decodeSums = (text: string): unknown =>
  JSON.parse(text, (name, value: unknown) => {
    if (typeof value === 'string') return name === 'key' ? value : BigInt(value);
    const { map } = value as { map?: { key: string; sum: unknown }[] };
    return Array.isArray(map) ? new Map(map.map(({ key, sum }) => [key, sum])) : value;
  });
