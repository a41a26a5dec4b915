import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { read } from './calls.js';

const calls = readFileSync(new URL('../../../../examples/calls/tuning.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const escaped = (word) => word.replaceAll('&', '&amp;').replaceAll("'", '&apos;').replaceAll('e', '&#101;');
const DRESSES = [(word) => word, (word) => word, escaped, (word) => `<emphasis level="strong">${word}</emphasis>`];
const CUT = Symbol('a new utterance');
const GAPS = [' ', ' ', ' ', '\n', '\r\n', '&nbsp;', '<break time="1s"/>', CUT];
const EMPTY = ['', ' ', null, '<break/>'];

function rewritten(turns, pick) {
  const utterances = turns.flatMap(({ speaker, text }) => {
    const pieces = [];
    for (const [i, word] of text.split(' ').entries()) {
      const [gap, dressed] = [i === 0 ? CUT : pick(GAPS), pick(DRESSES)(word)];
      pieces.push(gap === CUT ? dressed : pieces.pop() + gap + dressed);
    }
    return pieces.map((piece) => ({ speaker, text: pick([piece, `<speak>${piece}</speak>`]) }));
  });
  const timed = utterances.map((said, seconds) => ({ ...said, seconds }));
  const empty = () => ({ speaker: pick(['agent', 'caller']), text: pick(EMPTY), seconds: pick([undefined, 0, 3]) });
  const all = timed.flatMap((said) => (pick([true, false, false]) ? [empty(), said] : [said]));
  return shuffled(all, pick);
}

function shuffled(items, pick) {
  const rest = [...items];
  return items.map(() => rest.splice(pick([...rest.keys()]), 1)[0]);
}

async function decisionsOf(call) {
  const { traces, faults } = await read(call);
  expect(faults).toEqual([]);
  return traces.map(({ input, action, controls, observed, state_after }) => [
    input.speaker,
    action,
    controls,
    observed,
    state_after,
  ]);
}

test('splitting utterances, markup, entities, line breaks, empty turns and shuffling change no decision', async () => {
  const actions = new Set();
  const choices = fc.infiniteStream(fc.noBias(fc.nat()));
  const property = fc.asyncProperty(fc.noBias(fc.constantFrom(...calls)), choices, async (call, numbers) => {
    const pick = (options) => options[numbers.next().value % options.length];
    const expected = await decisionsOf(call);
    for (const [, action] of expected) actions.add(action);
    expect(await decisionsOf({ ...call, turns: rewritten(call.turns, pick) })).toEqual(expected);
  });
  await fc.assert(property, { seed: 18, numRuns: 150, endOnFailure: true });
  expect(actions.size).toBe(5);
});
