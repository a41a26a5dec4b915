import { z } from 'zod';
import { describeIssues } from '#lib/domain/events';

const told = (schema, value) => describeIssues(schema.safeParse(value).error);

test.each([
  [z.string(), undefined, 'is missing, and must be text'],
  [z.boolean(), 'yes', 'must be true or false, not text'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.array(z.string()).min(1), [], 'must not be empty'],
  [z.string().max(2), 'long', 'must have at most 2 characters'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.enum(['a', 'b']), 'c', 'must be one of "a", "b"'],
  [z.union([z.string(), z.number()]), [], 'must be text or a number, not a list'],
  [z.union([z.string(), z.object({ a: z.string() })]), { a: 1 }, 'must be text, not a number'],
  [
    z.discriminatedUnion('k', [z.object({ k: z.literal('a') }), z.object({ k: z.literal('b') })]),
    {},
    'must be one of "a", "b"',
  ],
  [z.string('must be a name'), 1, 'must be a name'],
])('a fault is told in plain words: %#', (schema, value, message) => expect(told(schema, value).message).toBe(message));

test('every fault is named, and one fault on many items once', () => {
  const schema = z.strictObject({ id: z.string(), turns: z.array(z.object({ text: z.string() })) });
  expect(told(schema, { turns: Array(41).fill({ text: 1 }), x: 1 })).toEqual({
    path: ['id'],
    message:
      'is missing, and must be text; at $.turns[0].text: must be text, not a number (and 40 more turns); at $.x: unknown field',
  });
});

test('the message is bounded, and counts what it leaves out', () => {
  const { message } = told(z.strictObject({}), Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`k${i}`, 1])));
  expect(message.length).toBeLessThan(1600);
  expect(message.match(/unknown field/g).length + Number(/and (\d+) more faults$/.exec(message)[1])).toBe(500);
});
