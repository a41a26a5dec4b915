// A bundle's results are folded from events, and GraphQL reads rows. On random evidence they must say the same.
import { readFileSync } from 'node:fs';
import { partition } from 'es-toolkit';
import fc from 'fast-check';
import { buildSchema, getNamedType, isLeafType } from 'graphql';
import { isObject } from '#lib/domain/events';
import { exportOf } from '../support/bundle.js';
import { correctionIn, story } from '../support/campaign-stories.js';
import { startServer } from '../support/server.js';

const schema = buildSchema(readFileSync('schemas/schema.graphql', 'utf8'));
const TERMINATIONS = schema
  .getType('TerminationReason')
  .getValues()
  .map(({ name }) => name.toLowerCase());
const onlyInBundles = new Set();
let server;
let results;

async function correct(step) {
  const { events: page } = await server.ask(
    `{ events(stream: "campaign/${step.campaign}", first: 500) { nodes { id conflictsWith { id } } } }`,
  );
  const events = page.nodes.map(({ id, conflictsWith }) => ({ id, conflictsWith: conflictsWith?.id }));
  const correction = correctionIn(events, step);
  if (!correction) return;
  const { target, replacement } = correction;
  const subject = target ? `event: "${target}"` : `campaign: "${step.campaign}"`;
  const call = replacement ? `supersede(${subject}, by: "${replacement}",` : `retract(${subject},`;
  // Some corrections are refused, as a user's would be.
  await server.post('/graphql', { query: `mutation { ${call} reason: "A mistake") { eventId } }` });
}

beforeAll(async () => {
  server = await startServer({ withKeys: true });
  const stories = fc.sample(story, { seed: 16, numRuns: 12 }).map((steps, i) => steps(`s${i}`));
  for (const step of stories.flat()) {
    if (step.correct) await correct(step);
    else await server.post(`/v1/evidence${step.campaign ? `?campaign=${step.campaign}` : ''}`, step.document);
  }
  const { files } = await exportOf(server, 'all: true');
  results = (pattern) => Object.entries(files).flatMap(([path, text]) => (pattern.test(path) ? JSON.parse(text) : []));
});
afterAll(() => server.stop());

/** Selects every member of the values that the type has too. An object that a bundle names by its id is asked for that. */
function selectionOf(type, values) {
  const objects = values.flat(Infinity).filter(isObject);
  const fields = [...new Set(objects.flatMap(Object.keys))].flatMap((name) => {
    const field = type.getFields()[name];
    if (!field) onlyInBundles.add(`${type.name}.${name}`);
    if (!field) return [];
    const inner = getNamedType(field.type);
    const members = objects.map((object) => object[name]);
    return isLeafType(inner) ? name : `${name} ${selectionOf(inner, members)}`;
  });
  return `{ ${fields.join(' ') || ('id' in type.getFields() ? 'id' : '__typename')} }`;
}

/** The bundle's value in the form of GraphQL's answer. */
function inFormOf(answer, value) {
  if (Array.isArray(value)) return value.map((item, i) => inFormOf(answer?.[i], item));
  // GraphQL spells a harness's words for how a run ended in capitals.
  if (TERMINATIONS.includes(value) && answer === value.toUpperCase()) return answer;
  if (!isObject(answer) || value === null) return value;
  if (!isObject(value)) return { id: value };
  return Object.fromEntries(Object.keys(answer).map((name) => [name, inFormOf(answer[name], value[name] ?? null)]));
}

async function expectSame(root, typeName, values) {
  expect(values.length).toBeGreaterThan(10);
  const query = `query ($id: ID!) { ${root}(id: $id) ${selectionOf(schema.getType(typeName), values)} }`;
  for (const value of values) {
    const { [root]: answer } = await server.ask(query, { id: value.id });
    expect(inFormOf(answer, value)).toEqual(answer);
  }
}

/** A bundle's `asOf` is the time of its export. */
const renamed =
  (name) =>
  ({ verdict, asOf, ...rest }) => ({ ...rest, [name]: verdict });
const withoutCaveats = ({ caveats, ...rest }) => rest;

test("a bundle's campaigns equal GraphQL's", async () => {
  await expectSame('campaign', 'Campaign', results(/campaigns\/.*\/campaign\.json/));
  await expectSame('campaign', 'Campaign', results(/campaigns\/.*\/substrate\.json/).map(withoutCaveats));
  const playbooks = results(/campaigns\/.*\/nhi\.json/);
  await expectSame('campaign', 'Campaign', playbooks.map(withoutCaveats).map(renamed('nhiVerdict')));
});

test("a bundle's verdicts equal GraphQL's, caveats included", async () => {
  const { releases } = await server.ask('{ releases(first: 100) { nodes { id } } }');
  const isKnown = ({ id }) => releases.nodes.some((release) => release.id === id);
  const [substrate, emptied] = partition(results(/releases\/.*\/substrate\.json/), isKnown);
  const nhi = results(/releases\/.*\/nhi\.json/).filter(isKnown);
  expect(substrate).toHaveLength(releases.nodes.length);
  // An auditor is also shown a release that lost its only campaign to another.
  for (const { verdict } of emptied) expect(verdict).toMatchObject({ value: 'PENDING', campaign: null });
  await expectSame('release', 'Release', substrate.map(renamed('substrateVerdict')));
  await expectSame('release', 'Release', nhi.map(renamed('nhiVerdict')));
  const codes = [...substrate, ...nhi].flatMap(({ verdict }) => verdict.caveats.map(({ code }) => code));
  expect(codes).toEqual(expect.arrayContaining(['CORRECTED', 'CONFLICTS', 'REJECTIONS']));
});

test('only members that GraphQL keeps in another place went uncompared', () => {
  expect([...onlyInBundles].sort()).toEqual(['Campaign.profileDigest', 'Release.notClaimed', 'Report.campaignId']);
});
