import { readFileSync } from 'node:fs';
import { builtInPolicy } from '#lib/domain/policy';
import { FIXTURE, recordOf, shippedPolicies, tuningFiles } from '../../../../scripts/lib/released-policies.js';

// If this fails, stored sessions would replay differently. Give the changed policy a new name and keep the old one.

const released = JSON.parse(readFileSync(FIXTURE, 'utf8'));
const [policies, files] = [shippedPolicies(), tuningFiles()];

test('every shipped policy is recorded, and every recorded one is still shipped', () => {
  expect(policies.map(({ name }) => name).sort()).toEqual(Object.keys(released).sort());
});

test.each(policies)('$name has the digest and makes the decisions that it was released with', (rules) => {
  expect(recordOf(rules, files)).toMatchObject(released[rules.name]);
});

test('a change of behaviour shows in the digest and in the calls', () => {
  const laxer = { ...builtInPolicy, severities: { ...builtInPolicy.severities, disclosure_missing: 'minor' } };
  const [before, after] = [builtInPolicy, laxer].map((rules) => recordOf(rules, files.slice(0, 1)));
  expect(after.digest).not.toBe(before.digest);
  expect(after.calls).not.toEqual(before.calls);
});
