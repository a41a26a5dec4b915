import { sha256Hex } from '#lib/domain/events';
import { TRIAL_CAVEATS } from '#lib/domain/trials';
import { aClosing, aTrial, finished, folded, trialsOf } from './builders.js';

const evaluationOf = (records) => folded(records).evaluation;
const codesOf = (records) => evaluationOf(records).caveats.map(({ code }) => code);
const meanOf = (records) => evaluationOf(records).cells[0]?.scores[0].mean;
const declaring = (...declared) => ({
  declared: declared.map((figure) => ({ name: 'total', score: 'pass', ...figure })),
});

const CASES = {
  UNFINISHED: finished([1], { finished: false }),
  INCOMPLETE: finished([1], declaring({ means: 'PLANNED', value: 2 })),
  NO_TRIALS: [aClosing()],
  TOTALS_WITHOUT_TRIALS: finished([1], declaring({ means: 'MEAN', value: 0.5, suite: 'other' })),
  DECLARED_CONTRADICTED: finished([1, 0], declaring({ means: 'MEAN', value: 1 })),
  ERRORED_TRIALS: finished([1, 'error']),
  UNSCORED_TRIALS: finished([1, null]),
  DIRTY_TREE: finished([1], { dirty: true }),
  CONFLICTS: [aTrial('t0', 0), ...finished([1])],
  REJECTIONS: [aTrial('', 1), ...finished([1])],
  CORRECTED: [...finished([1, 1]), { retract: 0 }],
};

test.each(Object.entries(CASES))('%s is raised, and alone', (code, records) =>
  expect(codesOf(records)).toEqual([code]),
);

test('every caveat that evidence can raise has a case', () => {
  expect([...Object.keys(CASES), 'UNPAIRED_TASKS', 'PROJECTION_FAILED']).toEqual(Object.keys(TRIAL_CAVEATS));
});

test('a run is unfinished until each of its senders has said otherwise', () => {
  const [a, b] = ['a', 'b'].map((part) => [aTrial(part, 1, { part }), aClosing({ part })]);
  expect(codesOf(trialsOf([1]))).toEqual(['UNFINISHED']);
  expect(codesOf([...a, b[0]])).toEqual(['UNFINISHED']);
  expect(evaluationOf([...a, ...b])).toMatchObject({ finished: true, caveats: [] });
});

test('a finished log overrules the same log as it was while its tool ran, in either order', () => {
  const running = aClosing({ finished: false, ...declaring({ means: 'PASSED', value: 0 }) });
  expect(codesOf([running, ...finished([1])])).toEqual([]);
  expect(codesOf([...finished([1]), running])).toEqual([]);
});

test("shards' counts are added up, and their means are only shown", () => {
  const shard = (part, score) => [
    aTrial(part, score, { part }),
    aClosing({ part, ...declaring({ means: 'PLANNED', value: 1 }, { name: 'mean', means: 'MEAN', value: score }) }),
  ];
  expect(evaluationOf([...shard('a', 1), ...shard('b', 0)]).declared).toMatchObject([
    { value: 2, derived: 2, agrees: true },
    { value: 1, derived: null, agrees: null },
    { value: 0, derived: null, agrees: null },
  ]);
});

test('a total that leaves out reruns agrees', () => {
  expect(codesOf(finished([[0, 1]], declaring({ means: 'FAILED', value: 0, besides: 1 })))).toEqual([]);
});

test('the first of two trials stands until it is superseded by the second', () => {
  const both = [aTrial('a', 0), aTrial('a', 1), aClosing()];
  expect(meanOf(both)).toBe(0);
  expect(meanOf([...both, { retract: 0 }])).toBeUndefined();
  expect(meanOf([...both, { retract: 0, by: 1 }])).toBe(1);
  expect(codesOf([...both, { retract: 0, by: 1 }])).toEqual(['CORRECTED']);
  expect(meanOf([...both, { retract: 0, by: 1 }, { retract: 3 }])).toBe(0);
});

test('trials in blocks are duplicates and conflicts like any others', () => {
  const block = (...scores) => ({
    kind: 'probative.trials',
    trials: trialsOf(scores).map(({ kind, ...trial }) => trial),
  });
  expect(evaluationOf([block(1, 0), ...finished([1, 0, 0, 0])])).toMatchObject({ cells: [{ scored: 4 }], caveats: [] });
  expect(evaluationOf([block(1, 0), block(1, 1, 1, 1), aClosing()])).toMatchObject({
    cells: [{ scores: [{ mean: 0.75 }] }],
    caveats: [{ code: 'CONFLICTS', eventIds: ['e-1'] }],
  });
});

test('a block by column equals the same block as a list', () => {
  const trials = [
    { suite: 's', task: 'a', scores: { pass: 1 } },
    { suite: 's', task: 'b', status: 'ERRORED', reason: 'timeout' },
  ];
  const columns = { suite: 's', task: ['a', 'b'], scores: [{ pass: 1 }, null], status: [null, 'ERRORED'] };
  const of = (given) => evaluationOf([{ kind: 'probative.trials', trials: given }, aClosing()]);
  expect(of({ ...columns, reason: [null, 'timeout'] }).cells).toEqual(of(trials).cells);
  expect(of(trials).cells).toMatchObject([{ scored: 1, errored: 1 }]);
  for (const reason of [['timeout'], 'x'.repeat(201)])
    expect(of({ ...columns, reason })).toMatchObject({
      cells: [],
      caveats: expect.arrayContaining([expect.objectContaining({ code: 'REJECTIONS' })]),
    });
});

test('a file that could not be read is settled once the same bytes have been', () => {
  const [same, other] = ['same', 'other'].map((text) => ({
    sources: [{ file: 'scores.csv', sha256: sha256Hex(text) }],
  }));
  const refused = aClosing({ ...same, finished: false, fault: 'It needs --column.' });
  expect(codesOf([refused, ...finished([1], same)])).toEqual([]);
  expect(codesOf([refused, ...finished([1], other)])).toEqual(['REJECTIONS']);
});

test('it belongs to each release that it was imported for, until that is retracted', () => {
  const records = [
    aTrial('a', 1, { release: 'v1' }),
    aClosing({ release: 'v1' }),
    aClosing({ release: 'refs/tags/v2' }),
  ];
  expect(evaluationOf(records.slice(0, 1)).releases).toEqual(['v1']);
  expect(evaluationOf(records).releases).toEqual(['v1', 'v2']);
  expect(evaluationOf([...records, { retract: 1 }]).releases).toEqual(['v2']);
});
