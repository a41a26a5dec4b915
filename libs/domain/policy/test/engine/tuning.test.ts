import { readFileSync } from 'node:fs';
import { builtInPolicy, disagreements, readCorpusCall, runCall } from '#lib/domain/policy';
import { lines, play, tuningCalls, violated } from './play.js';

// The phrases were fitted to these calls, so this guards against regressions and measures nothing.
test.each(tuningCalls())('$id violates exactly what it is labelled with', ({ turns, labels }) => {
  expect(violated(play(turns))).toEqual(labels.toSorted());
});

test.each(['tuning-3', 'tuning-4'])('in %s, every violation is found and no compliant call is flagged', (name) => {
  const calls = lines(readFileSync(`examples/calls/${name}.jsonl`, 'utf8')).map((line) =>
    runCall(builtInPolicy, readCorpusCall(JSON.parse(line))['call']),
  );
  expect(calls.filter((call) => disagreements(call).missed.length > 0)).toEqual([]);
  expect(calls.filter(({ labels, fired }) => labels!.compliant && fired.length > 0)).toEqual([]);
});
