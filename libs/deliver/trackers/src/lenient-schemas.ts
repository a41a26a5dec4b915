// Schemas for a file that people type. Every scalar arrives as text, so that the release 1.10 stays 1.10.
import { z } from 'zod';
import { isObject, nameSchema } from '#lib/domain/events';

/** Ignores case, character width and separators. */
const folded = (word: string): string =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');

/** The one known word that the text matches, or else the text unchanged. */
export function canonicalWord(text: string, known: readonly string[]): string {
  const [word, other] = known.filter((each) => folded(each) === folded(text));
  return word !== undefined && other === undefined ? word : text;
}

/** A strict object whose keys may be spelled in any case. A key with no value is left out, unless `keepEmpty`. */
export function fields<Shape extends z.ZodObject>(
  object: Shape,
  { keepEmpty = false } = {},
): z.ZodType<z.output<Shape>> {
  const known = Object.keys(object.shape);
  const respell = (given: unknown): unknown => {
    if (!isObject(given)) return given;
    const keys = Object.keys(given);
    // Two spellings of one key are left as they are, so that the strict schema refuses them.
    const keyOf = (key: string): string =>
      keys.some((other) => other !== key && folded(other) === folded(key)) ? key : canonicalWord(key, known);
    const entries = Object.entries(given).filter(([, value]) => keepEmpty || value !== null);
    return Object.fromEntries(entries.map(([key, value]) => [keyOf(key), value]));
  };
  return z.preprocess(respell, object.strict() as Shape);
}

export const text = z.string().trim();
export const name = text.pipe(nameSchema);

export const oneOf = <const Word extends string>(words: readonly Word[]): z.ZodType<Word> =>
  z.preprocess((given) => (typeof given === 'string' ? canonicalWord(given, words) : given), z.enum(words));

export const yesOrNo = oneOf(['true', 'false', 'yes', 'no', 'on', 'off']).transform((word) =>
  ['true', 'yes', 'on'].includes(word),
);

export const commaSeparated = (line: string): string[] => line.split(',').filter((part) => part.trim());

/** A list, or one line that `split` makes into one. */
export const listOf = <Item>(item: z.ZodType<Item>, split = commaSeparated): z.ZodType<Item[]> =>
  z.preprocess(
    (given) => (typeof given === 'string' ? split(given) : given),
    z.array(item, { error: 'must be one value or a list' }),
  );

export const wholeNumber = (min: number, max: number): z.ZodType<number> =>
  text
    .refine((digits) => !/^[1-9]\d{0,2}\.\d{3}$/.test(digits), {
      error: 'could be thousands or a fraction: write it without the dot',
      abort: true,
    })
    .transform((digits) => Number(digits.replace(/(?<=\d)[\s,_'](?=\d{3}(?!\d))/g, '') || NaN))
    .refine((value) => Number.isInteger(value) && value >= min && value <= max, {
      error: `must be a whole number from ${min} to ${max}`,
    });
