import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { PLATFORMS } from '#lib/domain/policy';
import { isWebhook, problemSchema, PROBLEM_TYPE } from '#lib/platform/http';
import type { Content, Operation } from './operation.js';

const SIGNATURE_HEADERS = Object.values(PLATFORMS).flatMap(({ signature }) => signature?.header ?? []);

const SECURITY_SCHEMES = {
  bearer: {
    type: 'http',
    scheme: 'bearer',
    description:
      'An API key or an OIDC token, with the listed scope. A server with no credentials needs none on loopback.',
  },
  twilio: {
    type: 'apiKey',
    in: 'header',
    name: 'X-Twilio-Signature',
    description: 'Takes the place of the bearer credential when TWILIO_AUTH_TOKEN or PROBATIVE_TWILIO_SECRET is set.',
  },
  platform: {
    type: 'apiKey',
    in: 'header',
    name: 'X-Signature',
    description: `Takes the place of the bearer credential when the platform has a secret set. Each has its own header: ${SIGNATURE_HEADERS.join(', ')}.`,
  },
  basic: {
    type: 'http',
    scheme: 'basic',
    description: 'For a webhook with no secret set: any user name, and an API key as the password.',
  },
};

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    // A flag in a query or a form is parsed from text, but OpenAPI calls it a boolean.
    override({ zodSchema, jsonSchema: generated }) {
      if (zodSchema instanceof z.ZodCodec && zodSchema.out instanceof z.ZodBoolean) generated.type = 'boolean';
    },
  });
  return rest;
}

const contentOf = (content: Content, example?: unknown): object =>
  Object.fromEntries(
    Object.entries(content).map(([type, schema]) => [
      type,
      { schema: jsonSchema(schema), example: type === 'application/json' ? example : undefined },
    ]),
  );

function parametersOf(operation: Operation): object[] {
  return (['path', 'query', 'header'] as const).flatMap((place) => {
    const { properties = {}, required = [] } = jsonSchema(operation[place] ?? z.object({}));
    return Object.entries(properties).map(([name, schema]) => ({
      name,
      in: place,
      required: required.includes(name),
      schema,
    }));
  });
}

function securityOf({ needs }: Operation): object[] {
  if (needs === 'nothing') return [];
  return isWebhook(needs)
    ? [{ bearer: ['ingest'] }, { [needs]: [] }, { basic: ['ingest'] }]
    : [{ bearer: needs ? [needs] : [] }];
}

function responsesOf({ needs, path, query, body, answers, problems = [], otherErrors = {} }: Operation): object {
  const content = { [PROBLEM_TYPE]: { schema: { $ref: '#/components/schemas/Problem' } }, ...contentOf(otherErrors) };
  const statuses = [
    ...(needs === 'nothing' ? [] : [401, 403, 429, 503]),
    ...((path ?? query ?? body) ? [400] : []),
    ...(body ? [413, 415] : []),
    ...problems,
  ];
  return {
    ...Object.fromEntries(statuses.map((status) => [status, { description: STATUS_CODES[status], content }])),
    ...Object.fromEntries(
      Object.entries(answers).map(([status, [description, answer]]) => [
        status,
        { description, content: contentOf(answer) },
      ]),
    ),
    default: { description: 'Another error.', content },
  };
}

export function openApiDocument(operations: Operation[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of operations) {
    const { id, url, method, summary, body, example } = operation;
    (paths[url.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = {
      operationId: id,
      summary,
      security: securityOf(operation),
      parameters: parametersOf(operation),
      requestBody: body && { required: true, content: contentOf(body, example) },
      responses: responsesOf(operation),
    };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Probative',
      version: '1',
      description: 'Every answer has an X-Request-Id header, which finds its log line.',
    },
    paths,
    components: { securitySchemes: SECURITY_SCHEMES, schemas: { Problem: jsonSchema(problemSchema) } },
  };
}
