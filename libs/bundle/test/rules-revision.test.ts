import { RULES_REVISION } from '#lib/bundle';
import { CAVEAT_MEANINGS } from '#lib/campaigns';

/** Results list caveats, so a new one changes what they say of old events. Raise RULES_REVISION and add a line. */
const CAVEATS_BY_REVISION = { 1: 27 };

test('a new caveat comes with a new RULES_REVISION', () => {
  expect(Object.keys(CAVEAT_MEANINGS).length).toBe(CAVEATS_BY_REVISION[RULES_REVISION]);
});
