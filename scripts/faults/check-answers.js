import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import { chunksOf } from '#lib/domain/events';
import { erasureOf } from './writers.js';

const ANSWERS = {
  campaign: `eventCount newestEvidenceAt
    cells { scenario arm n excluded groundingRate { mean min max } }
    attribution { scenario metric links { kind effect { delta min max } } }
    runs(first: 100) { nodes { scenario arm index termination wallSeconds groundingRate excluded safety { verdict } } }
    conflicts { nodes { payload } }`,
  evaluation: 'eventCount cells { tasks scored scores { mean interval { low high } } }',
  session: 'erased turnCount violatedControls turns { nodes { requestId action reasonCode text { value } } }',
};

/** Conflicts are listed in order of arrival, which concurrent writers do not fix. */
async function answerOf(server, [kind, id]) {
  const { it } = await server.ask(`query ($id: ID!) { it: ${kind}(id: $id) { ${ANSWERS[kind]} } }`, { id });
  return it && { ...it, conflicts: it.conflicts?.nodes.map(({ payload }) => payload).sort() };
}

/** Gives the same requests to a server that meets no fault. */
async function replayTo(reference, { evidence, calls }) {
  async function send(path, text) {
    const { status, body } = await reference.post(path, text);
    if (status !== 200 || body.errors)
      throw new Error(`The fault-free server refused a write: ${JSON.stringify(body)}`);
  }
  for (const bodies of chunksOf(evidence, 200)) await send('/v1/evidence?wait=true', bodies.join('\n'));
  for (const { id, turns, isErased } of calls) {
    for (const turn of turns) await send('/v1/decisions', turn);
    if (isErased) await send('/graphql', erasureOf(id));
  }
}

/** `servers` are by name. Each must answer as the fault-free one does, and as callers were told. */
export async function checkAnswers(servers, reference, written) {
  await replayTo(reference, written);
  const documents = written.evidence.map((body) => JSON.parse(body));
  const named = (kind, member) => uniq(documents.flatMap((document) => document[member] ?? [])).map((id) => [kind, id]);
  const subjects = [
    ...named('campaign', 'campaign_id'),
    ...named('evaluation', 'evaluation'),
    ...written.calls.map(({ id }) => ['session', id]),
  ];
  const told = new Map(written.calls.map((call) => [call.id, call]));
  const failures = [];
  for (const subject of subjects) {
    const expected = await answerOf(reference, subject);
    if (!expected) throw new Error(`The fault-free server has no ${subject.join(' ')}.`);
    for (const [name, server] of Object.entries(servers))
      if (!isDeepStrictEqual(await answerOf(server, subject), expected))
        failures.push(`${name} differs in ${subject.join(' ')}`);
    const call = subject[0] === 'session' && told.get(subject[1]);
    if (!call) continue;
    const { nodes } = expected.turns;
    if (
      !isDeepStrictEqual(
        nodes.map(({ action }) => action),
        call.actions,
      )
    )
      failures.push(`${call.id} was told other actions`);
    if (nodes.some(({ text }) => (text === null) !== call.isErased))
      failures.push(`${call.id} has the wrong speech left`);
  }
  const erased = written.calls.filter(({ isErased }) => isErased).length;
  console.log(
    `${subjects.length} campaigns, evaluations and calls (${told.size} calls, ${erased} erased) compared with a fault-free run: ${failures.length} differences.`,
  );
  return failures.slice(0, 10);
}
