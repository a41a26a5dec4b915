import { readdirSync, readFileSync } from 'node:fs';
import { buildSchema, execute, getIntrospectionQuery, parse, print, validate } from 'graphql';
import { Config } from '#lib/platform/config';
import * as shared from '#lib/domain/graphql';
import { estimateCost } from '../src/graphql/limits/cost.js';
import { checkDocumentSize } from '../src/graphql/limits/document-size.js';
import { meterLists } from '../src/graphql/limits/meter.js';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const schema = buildSchema(read('schemas/schema.graphql'));
const defaults = new Config({});
const cost = (source, variables = {}) => estimateCost(schema, parse(source), variables, 500);

function refusalOf(source, limits) {
  try {
    checkDocumentSize(schema, source, { ...defaults, ...limits });
  } catch (error) {
    return error.code ?? error.message;
  }
  return null;
}

describe('the defaults', () => {
  const pages = [
    'README.md',
    ...readdirSync(new URL('../../../docs', import.meta.url))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const documented = pages.flatMap((page) =>
    [...read(page).matchAll(/```graphql\n([^`]+)```|probative query '([^']+)'/g)].map(([, block, quoted]) => [
      page,
      block ?? quoted,
    ]),
  );
  const RATE = '{ mean min max n }';
  const RUNS =
    '{ runs { turns { event { id payload } claims { groundings { operation { event { id payload } } } } } } }';
  const others = Object.entries({
    introspection: getIntrospectionQuery({
      specifiedByUrl: true,
      inputValueDeprecation: true,
      schemaDescription: true,
    }),
    cells: `{ campaigns(first: 100) { nodes { id cells { scenario arm n groundingRate ${RATE} hallucinationRate ${RATE} recallHitRate ${RATE} } } } }`,
    chain: `{ campaign(id: "c") { attribution { links { treatmentCell ${RUNS} controlCell ${RUNS} } } } }`,
  });

  const ours = Object.entries(shared).flatMap(([name, document]) =>
    name.endsWith('_QUERY') ? [[name, print(document)]] : [],
  );

  test('queries are found in the docs', () => expect(documented.length).toBeGreaterThan(5));

  test.each([...documented, ...ours, ...others])('leave room for a query of %s', (_name, source) => {
    expect(validate(schema, parse(source))).toEqual([]);
    const { graphqlTokens, graphqlAliases, graphqlDepth, graphqlCost } = defaults;
    const tighter = {
      graphqlTokens: graphqlTokens / 2,
      graphqlAliases: graphqlAliases / 2,
      graphqlDepth: graphqlDepth - 4,
    };
    expect(refusalOf(source, tighter)).toBeNull();
    expect(cost(source)).toBeLessThan(graphqlCost / 2);
  });
});

const doubling = Array.from({ length: 40 }, (_, i) => `fragment F${i} on T { ...F${i + 1} ...F${i + 1} }`).join(' ');

test.each([
  ['{ a { b { c } } }', { graphqlDepth: 3 }, null],
  ['{ a { b { c } } }', { graphqlDepth: 2 }, 'DEPTH_LIMIT'],
  ['{ a { ...F } } fragment F on T { b { c } }', { graphqlDepth: 2 }, 'DEPTH_LIMIT'],
  [`{ a(b: ${'['.repeat(900)}${']'.repeat(900)}) }`, {}, null],
  [`{ a(b: ${'['.repeat(19_000)}`, { graphqlTokens: 20_000 }, 'DEPTH_LIMIT'],
  [`{ __schema { ...F0 } } ${doubling} fragment F40 on T { a }`, {}, 'TOKEN_LIMIT'],
  ['{ a b }', { graphqlTokens: 4 }, null],
  ['{ a b } # c', { graphqlTokens: 4 }, 'TOKEN_LIMIT'],
  ['{ a { ...F } b { ...F } } fragment F on T { x: c }', { graphqlAliases: 2 }, null],
  ['{ a { ...F } b { ...F } } fragment F on T { x: c }', { graphqlAliases: 1 }, 'ALIAS_LIMIT'],
  ['{ a a a }', { graphqlAliases: 2 }, 'ALIAS_LIMIT'],
  ['{ ...constructor }', {}, null],
  ['{ ...F } fragment F on T { ...F }', {}, expect.stringMatching(/within itself/)],
  ['{"kind":"Document","definitions":[]}', {}, expect.stringMatching(/^Syntax Error/)],
])('%.50s under %j gives %s', (source, limits, expected) => expect(refusalOf(source, limits)).toEqual(expected));

test('page sizes multiply, however they are given', () => {
  const pages = (first) => `{ campaigns(first: ${first}) { nodes { turns(first: 7) { nodes { __typename } } } } }`;
  const expected = (rows) => 10 + rows * (10 + 7);
  expect(cost(pages(30))).toBe(expected(30));
  expect(cost(`query ($n: Int) ${pages('$n')}`, { n: 30 })).toBe(expected(30));
  expect(cost(`query ($n: Int = 30) ${pages('$n')}`)).toBe(expected(30));
  expect(cost(`query ($n: Int = 1) ${pages('$n')}`, { n: null })).toBe(expected(100));
  expect(cost(pages(-5))).toBe(expected(1));
  expect(cost('{ campaigns(first: 30) { ...F } } fragment F on CampaignConnection { nodes { id } }')).toBe(40);
});

test('a list without pages is charged for what it holds, for each request anew', async () => {
  const lists = meterLists(buildSchema('type Query { items: [Item] } type Item { a: Int b: Int }'), {
    ...defaults,
    graphqlCost: 100,
  });
  const ask = async (length) =>
    execute({
      schema: lists,
      document: parse('{ items { a b } }'),
      contextValue: {},
      rootValue: { items: Array(length).fill({}) },
    });
  expect((await ask(51)).errors[0].originalError).toMatchObject({ code: 'COST_LIMIT' });
  expect((await ask(50)).errors).toBeUndefined();
});

describe('many lists that are looked up at once', () => {
  const schema = 'type Query { items: [Item] } type Item { items: [Item] a: Int }';

  async function ask(graphqlCost) {
    let lookUps = 0;
    const item = { a: 1, items: async () => (lookUps++, Array(30).fill(item)) };
    const { data, errors } = await execute({
      schema: meterLists(buildSchema(schema), { ...defaults, graphqlCost }),
      document: parse('{ items { items { items { items { a } } } } }'),
      contextValue: {},
      rootValue: { items: async () => Array(10).fill(item) },
    });
    return { data, errors, lookUps };
  }

  // The lists have 10, 300 and 9,000 items that cost 5, and then 270,000 that cost 1.
  test('are refused before most of their items are opened', async () => {
    const { errors, lookUps } = await ask(60_000);
    expect(errors.map(({ originalError }) => originalError.code)).toEqual(['COST_LIMIT']);
    expect(lookUps).toBeLessThan(3000);
  });

  test('are all answered within the limit', async () => {
    const { data, errors } = await ask(5 * 9310 + 270_000);
    const below = (items) => items.flatMap((each) => each.items);
    expect([errors, below(below(below(data.items))).length]).toEqual([undefined, 270_000]);
  });
});
