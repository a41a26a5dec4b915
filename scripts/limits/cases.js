// Requests past each limit, shared by the test of the limits and by their benchmark.
import { gzipSync } from 'node:zlib';

const MIB = 1024 * 1024;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join(' ');
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const evidence = (body, rest) => ({ path: '/v1/evidence?wait=true', body, ...rest });
const graphql = (query, variables = {}) => ({ path: '/graphql', body: JSON.stringify({ query, variables }) });

const PAGES = 'query ($n: Int) { campaigns(first: $n) { nodes { turns(first: $n) { nodes { event { id } } } } } }';
const DOUBLING = `{ ...F0 } ${times(60, (i) => `fragment F${i} on Query { ...F${i + 1} ...F${i + 1} }`)}
  fragment F60 on Query { __typename }`;
const CYCLE = `{ campaign(id: "synthetic-rc2") { ${'cells { runs { campaign { '.repeat(5)} id ${'} } } '.repeat(5)} } }`;
const FIELDS = times(100, () => times(19, (i) => `f${i}`));

/** Each is a name, a function that makes the request, the status, and what the answer must say. */
export const CASES = [
  ['oversized body, declared', () => evidence(Buffer.alloc(65 * MIB, ' ')), 413, /limit of 67108864 bytes/],
  [
    'oversized body, chunked',
    () => evidence(Buffer.alloc(80 * MIB, ' '), { chunked: true }),
    413,
    /limit of 67108864 bytes/,
  ],
  [
    'gzip bomb of 8 GiB',
    () => evidence(Buffer.concat(Array(512).fill(gzipSync(Buffer.alloc(16 * MIB, ' '))))),
    413,
    /limit of 67108864 bytes after decompression/,
  ],
  ['deep evidence', () => evidence(`{"a":${nested(400_000)}}`), 422, /limit of 64 levels/],
  ['deep decision', () => ({ path: '/v1/decisions', body: `{"a":${nested(400_000)}}` }), 400, /limit of 64 levels/],
  [
    'deep GraphQL variables',
    () => ({ path: '/graphql', body: `{"query":"{__typename}","variables":{"a":${nested(400_000)}}}` }),
    400,
    /limit of 64 levels/,
  ],
  ['deep GraphQL document', () => graphql('{a'.repeat(600) + '}'.repeat(600)), 400, /limit is 20 .*DEPTH_LIMIT/],
  ['long GraphQL document', () => graphql(`{ ${'id '.repeat(300_000)}}`), 400, /limit is 2000 .*TOKEN_LIMIT/],
  ['fragments that double 60 times', () => graphql(DOUBLING), 400, /limit is 2000 .*TOKEN_LIMIT/],
  ['200 aliases', () => graphql(`{ ${times(200, (i) => `a${i}: __typename`)} }`), 400, /limit is 100 .*ALIAS_LIMIT/],
  ['pages in pages, by variable', () => graphql(PAGES, { n: 500 }), 400, /could cost.*limit is 250000 .*COST_LIMIT/],
  ['a cycle of lists without pages', () => graphql(CYCLE), 400, /costs too much.*limit is 250000 .*COST_LIMIT/],
  [
    'a document that is slow to validate',
    () => graphql(`{ ${'... { '.repeat(19)} ${FIELDS} ${'} '.repeat(19)} }`),
    400,
    /_LIMIT|BAD_QUERY/,
  ],
  ['two million one-character lines', () => evidence('x\n'.repeat(2_000_000)), 422, /"rejected":1,/],
  ['two million empty objects', () => evidence('{}\n'.repeat(2_000_000)), 422, /"rejected":1,/],
  [
    'a deep row of a table',
    () => evidence(`{"task":"a","score":1}\n{"task":"b","score":${nested(3_000_000)}}`),
    422,
    /limit of 1000 levels/,
  ],
  [
    'a record, and then two million bad lines',
    () => evidence(`{"campaign_id":"c","scenario":"s","pass":true}\n${'x\n'.repeat(2_000_000)}`),
    400,
    /limit of 5000 rejections.*stopped at line 500\d/,
  ],
  [
    'a run of 400,000 one-character turns',
    () => evidence(`{"campaign_id":"c","control_arm":"a","records":[${'1,'.repeat(400_000)}1]}`),
    422,
    /limit of 5000 items/,
  ],
  [
    'a call of two million empty objects',
    () => ({ path: '/v1/calls/vapi', body: `{"message":[${'{},'.repeat(2_000_000)}{}]}` }),
    200,
    /limit of 1,000,000 values/,
  ],
  [
    'an import of four million empty objects',
    () => ({ path: '/v1/imports', body: `{"files":[${'{},'.repeat(4_000_000)}{}]}` }),
    413,
    /limit of 150000 JSON values/,
  ],
];
