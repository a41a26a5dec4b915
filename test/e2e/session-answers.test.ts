import fc from 'fast-check';
import { exportOf, linesOf } from '../support/bundle.js';
import { startServer } from '../support/server.js';
import { documentOf, story } from '../support/session-stories.js';

let server;
let files;
let sessions;

const REPLAY = 'status evaluated problemCount policyVersions spansVersions mismatches { cause message }';
const PROBLEM = `eventId requestId stage policyVersion status evaluated failure
  mismatch { cause eventVersion otherVersion message } differences { field recorded replayed }`;
const SESSION = `query ($id: ID!) {
  session(id: $id) {
    id turnCount startedAt policyVersions disclosedBeforeProtectedData
    disclosure { how at secondsFromStart turn { requestId } }
    humanRequests { outcome turn { requestId } } optOuts { turnsAfter turn { requestId } }
    violations { control severity requestId eventIds description reportedDescription { value } }
    turns(first: 20) { nodes { fhirBundle replayProblems { ${PROBLEM} } } }
    replay { ${REPLAY} } }
  again: replay(sessionId: $id) { ${REPLAY} } }`;

beforeAll(async () => {
  server = await startServer({ withKeys: true });
  const stories = fc.sample(story, { seed: 16, numRuns: 20 }).map((steps, i) => ({ id: `call-${10 + i}`, steps }));
  for (let place = 0; stories.some(({ steps }) => place < steps.length); place++) {
    for (const { id, steps } of stories.filter(({ steps }) => place < steps.length)) {
      const path = steps[place].kind === 'live' ? '/v1/decisions' : '/v1/evidence?wait=true';
      await server.post(path, documentOf(steps[place], id, place));
    }
  }
  ({ files } = await exportOf(server, 'all: true'));
  const { sessions: listed } = await server.ask('{ sessions { nodes { id } } }');
  sessions = [];
  for (const { id } of listed.nodes) sessions.push(await server.ask(SESSION, { id }));
}, 180_000);
afterAll(() => server.stop());

const withRequest = ({ turn, ...rest }) => ({ ...rest, request: turn.requestId });

test("a bundle's sessions equal GraphQL's", () => {
  expect(sessions.length).toBeGreaterThan(15);
  expect(linesOf(files['results/sessions/sessions.ndjson'])).toEqual(
    sessions.map(({ session: { turns, replay, disclosure, humanRequests, optOuts, violations, ...rest } }) => ({
      ...rest,
      disclosure: disclosure && withRequest(disclosure),
      humanRequests: humanRequests.map(withRequest),
      optOuts: optOuts.map(withRequest),
      violations: violations.map(({ control, severity, requestId }) => ({
        control,
        severity: severity.toLowerCase(),
        request: requestId,
      })),
      replay: {
        status: replay.status,
        evaluated: replay.evaluated,
        notMatching: turns.nodes.flatMap(({ replayProblems }) => replayProblems),
      },
    })),
  );
});

test("a bundle's violations and FHIR bundles equal GraphQL's", () => {
  const rows = sessions.flatMap(({ session: { id, violations } }) =>
    violations.map(({ requestId, eventIds, control, severity, description, reportedDescription }) =>
      [id, requestId, ...eventIds, control, severity.toLowerCase(), description ?? reportedDescription.value]
        .map((cell) => `"${cell}"`)
        .join(),
    ),
  );
  expect(files['results/sessions/violations.csv'].split('\r\n').slice(1, -1)).toEqual(rows);
  expect(linesOf(files['results/sessions/fhir.ndjson'])).toEqual(
    sessions.flatMap(({ session }) => session.turns.nodes.map(({ fhirBundle }) => fhirBundle)),
  );
});

test("a session's stored replay equals one that is run now", () => {
  expect(new Set(sessions.map(({ again }) => again.status)).size).toBe(4);
  for (const { session, again } of sessions) expect(session.replay).toEqual(again);
});
