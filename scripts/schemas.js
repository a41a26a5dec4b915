// Writes schemas/ and docs/reference.md from the compiled code. With --check it writes nothing, and fails if a file is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { minifyIntrospection, preprocessIntrospection } from 'gql.tada/internal';
import { buildSchema, introspectionFromSchema } from 'graphql';
import { z } from 'zod';
import { printApiSchema } from '#app/api';
import { openApiDocument, operations } from '#app/server';
import { profileSchema, turnSchema } from '#lib/domain/campaigns';
import { blockRecordSchema, evaluationRecordSchema, trialRecordSchema } from '#lib/domain/trials';
import { referencePage } from './lib/reference-page.js';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const root = new URL('../', import.meta.url);
const read = (name) => readFileSync(new URL(name, root), 'utf8').replaceAll('\r\n', '\n');

const jsonSchema = (title, schema) =>
  `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io: 'input' }) }, null, 2)}\n`;

/** As gql.tada reads them. Its own generator would also set the default schema of any program that imports the client. */
function typesOf(sdl) {
  const types = preprocessIntrospection(minifyIntrospection(introspectionFromSchema(buildSchema(sdl))));
  return `// Generated from schema.graphql by \`npm run schemas\`.\nexport type Schema = ${types};\n`;
}

const sdl = await printApiSchema();
const files = {
  'docs/reference.md': await referencePage(sdl),
  'schemas/openapi.json': `${JSON.stringify(openApiDocument(operations), null, 2)}\n`,
  'schemas/schema.graphql': sdl,
  'schemas/schema.d.ts': typesOf(sdl),
  'schemas/turn.schema.json': jsonSchema('Probative turn', turnSchema),
  'schemas/profile.schema.json': jsonSchema('Probative profile', profileSchema),
  'schemas/trial.schema.json': jsonSchema(
    'Probative trial records',
    z.union([trialRecordSchema, blockRecordSchema, evaluationRecordSchema]),
  ),
};

for (const [name, text] of Object.entries(files)) {
  const file = new URL(name, root);
  if (existsSync(file) && read(name) === text) continue;
  if (check) {
    console.error(`${name} differs from the code. Run: npm run schemas`);
    process.exitCode = 1;
  } else {
    mkdirSync(new URL('.', file), { recursive: true });
    writeFileSync(file, text);
    console.log(`Wrote ${name}`);
  }
}
