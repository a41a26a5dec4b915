import { z } from 'zod';
import { consistencyQuerySchema, inclusionQuerySchema } from '#app/api';
import { callQuerySchema, evidenceQuerySchema, importQuerySchema } from '#app/ingest';
import { consistencyProofSchema, inclusionProofSchema } from '#lib/deliver/exports';
import { receiptSchema } from '#lib/domain/events';
import {
  keyHeadersSchema,
  PLATFORM_NAMES,
  readableTraceSchema,
  turnRequestSchema,
  voiceFormSchema,
} from '#lib/domain/policy';
import { PROBLEM_TYPE, problemSchema } from '#lib/platform/http';
import { importBatchSchema, numberHeadersSchema } from '#lib/write/intake';
import type { Content, Operation } from './operation.js';

const json = (schema: z.ZodType): Content => ({ 'application/json': schema });
const text = (type: string): Content => ({ [type]: z.string() });
const status = (value: string): Content => json(z.object({ status: z.literal(value) }));
const anyObject = z.looseObject({});

const receipts: Operation['answers'] = {
  200: ['Recorded.', json(receiptSchema)],
  202: ['Durable, and not yet recorded.', json(receiptSchema)],
  422: [
    'No record was usable. Each is kept as a rejection.',
    { [PROBLEM_TYPE]: problemSchema.extend(receiptSchema.shape) },
  ],
};

const graphqlResult = json(
  z.object({ data: anyObject.nullish(), errors: z.array(z.looseObject({ message: z.string() })).optional() }),
);
const graphqlRequest = z.object({ query: z.string(), operationName: z.string().optional() });
const graphql = {
  url: '/graphql',
  answers: { 200: ['The result.', graphqlResult] },
  otherErrors: graphqlResult,
} satisfies Partial<Operation>;

/** Every route. A test holds this list, and each `needs`, against what the server registers. */
export const operations: Operation[] = [
  {
    id: 'sendEvidence',
    method: 'POST',
    url: '/v1/evidence',
    needs: 'ingest',
    summary:
      "Store JSON, NDJSON, YAML, a CSV sheet of calls, an evaluation tool's results, or a form with such files or with a pair of CSV tables of calls. Each is recognised by its content.",
    query: evidenceQuerySchema,
    header: z
      .object({ 'policy-version': z.string(), 'policy-digest': z.string(), ...numberHeadersSchema.shape })
      .partial(),
    body: {
      ...json(z.union([anyObject, z.array(anyObject)])),
      ...text('application/x-ndjson'),
      ...text('application/yaml'),
      ...text('application/xml'),
      ...text('text/csv'),
      'application/zip': z.file(),
      'multipart/form-data': z
        .object({ conversations: z.file(), turns: z.file(), results: z.file(), samples: z.file() })
        .partial(),
    },
    example: { id: 'call-2', turns: [{ speaker: 'agent', text: 'Hello, I am an automated assistant.' }] },
    answers: receipts,
  },
  {
    id: 'sendPlatformCall',
    method: 'POST',
    url: '/v1/calls/:platform',
    needs: 'platform',
    summary: "Store a finished call from a voice platform's webhook.",
    path: z.object({ platform: z.enum(PLATFORM_NAMES) }),
    query: callQuerySchema,
    header: numberHeadersSchema,
    body: json(anyObject),
    example: { message: { type: 'status-update', status: 'ringing' } },
    answers: { 200: ['The call or its rejection is durable, or the post held no finished call.', json(receiptSchema)] },
    problems: [404],
  },
  {
    id: 'importFiles',
    method: 'POST',
    url: '/v1/imports',
    needs: 'ingest',
    summary: 'Store files that the sender has cut into records.',
    query: importQuerySchema,
    body: json(importBatchSchema),
    answers: receipts,
  },
  {
    id: 'getLimits',
    method: 'GET',
    url: '/v1/limits',
    needs: 'ingest',
    summary: 'The limits on records and requests.',
    answers: {
      200: ['The limits.', json(z.object({ recordBytes: z.int(), requestBytes: z.int(), jsonDepth: z.int() }))],
    },
  },
  {
    id: 'decideTurn',
    method: 'POST',
    url: '/v1/decisions',
    needs: 'ingest',
    summary: 'Decide one live turn.',
    header: numberHeadersSchema,
    body: json(turnRequestSchema),
    example: { session_id: 'call-1', request_id: 'turn-1', speaker: 'caller', text: 'Am I talking to a person?' },
    answers: { 200: ['The stored trace.', json(readableTraceSchema)] },
    problems: [404, 409],
  },
  {
    id: 'decideVoiceTurn',
    method: 'POST',
    url: '/voice/process',
    needs: 'twilio',
    summary: 'Decide one turn of a Twilio call.',
    header: keyHeadersSchema,
    body: { 'application/x-www-form-urlencoded': voiceFormSchema },
    answers: { 200: ['TwiML.', text('text/xml')] },
    problems: [409],
  },
  {
    id: 'getSigningKeys',
    method: 'GET',
    url: '/v1/signing-keys',
    needs: 'read',
    summary: 'The public keys that verify checkpoints.',
    answers: { 200: ['One key a line.', text('text/plain')] },
  },
  {
    id: 'getCheckpoints',
    method: 'GET',
    url: '/v1/checkpoints',
    needs: 'read',
    summary: 'A signed checkpoint of each shard.',
    answers: { 200: ['Signed notes.', text('text/plain')] },
  },
  {
    id: 'proveInclusion',
    method: 'GET',
    url: '/v1/proofs/inclusion',
    needs: 'read',
    summary: "Prove that an event is in its shard's tree.",
    query: inclusionQuerySchema,
    answers: { 200: ['The proof.', json(inclusionProofSchema)] },
    problems: [404],
  },
  {
    id: 'proveConsistency',
    method: 'GET',
    url: '/v1/proofs/consistency',
    needs: 'read',
    summary: "Prove that a shard's tree extends an earlier one.",
    query: consistencyQuerySchema,
    answers: { 200: ['The proof.', json(consistencyProofSchema)] },
    problems: [404],
  },
  {
    id: 'downloadExport',
    method: 'GET',
    url: '/v1/exports/:id',
    needs: 'export',
    summary: 'Download an export that the mutation requestExport made.',
    path: z.object({ id: z.uuid() }),
    answers: { 200: ['The bundle.', text('application/zip')] },
    problems: [404],
  },
  {
    ...graphql,
    id: 'postGraphql',
    method: 'POST',
    summary: 'Run a GraphQL query or mutation. Each field needs its own scope.',
    body: json(graphqlRequest.extend({ variables: anyObject.nullish() })),
    example: { query: '{ campaigns { nodes { id } } }' },
  },
  {
    ...graphql,
    id: 'getGraphql',
    method: 'GET',
    summary: 'Run a GraphQL query. Each field needs its own scope.',
    query: graphqlRequest.extend({ variables: z.string().describe('A JSON object.').optional() }),
    problems: [405],
  },
  {
    id: 'getGraphiql',
    method: 'GET',
    url: '/graphiql',
    needs: 'nothing',
    summary: 'The query explorer.',
    answers: { 200: ['The page.', text('text/html')] },
  },
  {
    id: 'getGraphiqlStart',
    method: 'GET',
    url: '/graphiql/start.js',
    needs: 'nothing',
    summary: "The explorer's start script.",
    answers: { 200: ['The script.', text('text/javascript')] },
  },
  {
    id: 'getGraphiqlAsset',
    method: 'GET',
    url: '/graphiql/:name',
    needs: 'nothing',
    summary: 'A file of the explorer.',
    path: z.object({ name: z.string().meta({ examples: ['graphiql.css'] }) }),
    answers: { 200: ['The file.', { ...text('text/javascript'), ...text('text/css') }] },
    problems: [404],
  },
  {
    id: 'getLiveness',
    method: 'GET',
    url: '/healthz',
    needs: 'nothing',
    summary: 'Whether the process lives.',
    answers: { 200: ['It lives.', status('live')] },
  },
  {
    id: 'getReadiness',
    method: 'GET',
    url: '/readyz',
    needs: 'nothing',
    summary: 'Whether the process should be sent work.',
    answers: { 200: ['It is ready.', status('ready')] },
    problems: [503],
  },
  {
    id: 'getMetrics',
    method: 'GET',
    url: '/metrics',
    needs: 'read',
    summary: 'Metrics for Prometheus.',
    answers: { 200: ['The metrics.', text('text/plain')] },
  },
  {
    id: 'getOpenApi',
    method: 'GET',
    url: '/openapi.json',
    needs: 'nothing',
    summary: 'This description.',
    answers: { 200: ['OpenAPI 3.1.', json(anyObject)] },
  },
];
