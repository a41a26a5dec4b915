import { isUtf8 } from 'node:buffer';
import type { z } from 'zod';
import { describeIssues, formatPath, parseStrictJson, ProbativeError } from '#lib/domain/events';

/** Checks one part of a request, and names the place of the first fault. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, part: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path, message } = describeIssues(parsed.error);
  throw new ProbativeError('BAD_INPUT', `Invalid ${part} at ${formatPath(path)}: ${message}.`);
}

export function jsonBody(body: Buffer | undefined, maxDepth: number): unknown {
  if (!body?.length) throw new ProbativeError('BAD_INPUT', 'The request has no body. Send a JSON document.');
  if (!isUtf8(body)) throw new ProbativeError('BAD_INPUT', 'The body is not UTF-8.');
  const { value, fault } = parseStrictJson(body.toString().replace(/^\uFEFF/, ''), maxDepth);
  if (fault) {
    throw new ProbativeError(
      'BAD_INPUT',
      `Invalid body at ${formatPath(fault.path)}, character ${fault.offset + 1}: ${fault.message}.`,
    );
  }
  return value;
}

/** Where the console's queries, which it makes in memory, seem to come from. No socket has this address. */
export const CONSOLE_ADDRESS = 'console';
