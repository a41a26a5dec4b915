import { jsonFile } from '#lib/domain/kinds';
import { RULES_REVISION } from '#lib/domain/verifier';
import { CAVEAT_MEANINGS } from '#lib/domain/campaigns';
import { releaseAfter, summaryFile } from '../../campaigns/test/imported.js';
import { releaseFiles } from '../../kinds/src/campaigns/release-files.js';
import { ADDITIONS, withoutAdditionsSince } from '../src/verify/additions.js';

const CAVEATS_OF_REVISION_1 = 27;

test('a new caveat comes with a new RULES_REVISION, and is listed among its additions', () => {
  const added = ADDITIONS.flatMap(({ caveats }) => caveats);
  // No bundle can hold this one: it is about the read models.
  const inBundles = Object.keys(CAVEAT_MEANINGS).filter((code) => code !== 'PROJECTION_FAILED');
  expect(inBundles).toHaveLength(CAVEATS_OF_REVISION_1 + added.length);
  expect(ADDITIONS.at(-1).revision).toBe(RULES_REVISION);
});

test('an older revision is spared what was added since, and nothing else', () => {
  const path = 'results/releases/v1/substrate.json';
  const caveats = [{ code: 'CONFLICTS' }, { code: 'UNREADABLE_TIME' }];
  const derived = jsonFile(path, { doubts: 1, verdict: { value: 'CERT', doubts: [{ code: 'TIED' }], caveats } });
  expect(withoutAdditionsSince(1, derived)).toEqual([
    jsonFile(path, { doubts: 1, verdict: { value: 'CERT', caveats: [{ code: 'CONFLICTS' }] } }),
  ]);
  expect(withoutAdditionsSince(1, { ...derived, path: 'results/sessions/rates.csv' })).toEqual([]);
  expect(withoutAdditionsSince(RULES_REVISION, derived)).toEqual([derived]);
});

test('revision 1 keeps the empty cells of a release with no profile', async () => {
  const release = await releaseAfter([summaryFile('a', 1)]);
  const cellsIn = (revision) => JSON.parse(releaseFiles(release, revision)[0].text).matrix.map(({ state }) => state);
  expect([cellsIn(1), cellsIn(RULES_REVISION)]).toEqual([Array(6).fill('PENDING'), []]);
});
