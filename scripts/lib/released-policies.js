import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { canonicalJson, sha256Hex } from '#lib/domain/events';
import {
  BUILT_IN_POLICIES,
  callShapeOf,
  decide,
  INITIAL_STATE,
  namedPolicy,
  policySchema,
  turnsOfCall,
} from '#lib/domain/policy';

export const FIXTURE = new URL('../../libs/domain/policy/test/released-decisions.json', import.meta.url);

function examples(pattern) {
  const folder = new URL('../../examples/', import.meta.url);
  return readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => readFileSync(new URL(path, folder), 'utf8'));
}

export const shippedPolicies = () => [
  ...BUILT_IN_POLICIES,
  ...examples(/^policies\/.*\.(json|yaml)$/).map((text) => policySchema.parse(parse(text))),
];

export const tuningCalls = () =>
  examples(/^calls\/tuning.*\.jsonl$/)
    .flatMap((text) => text.split('\n').filter((line) => line.trim()))
    .map((line) => JSON.parse(line))
    .map((call) => callShapeOf(call).schema({}).parse(call));

/** Covers the call as a finished one and as live turns, where a missing disclosure is forced. */
function decisionsDigest(rules, call) {
  const decisions = [false, true].flatMap((live) => {
    let state = INITIAL_STATE;
    return turnsOfCall(call, rules).map(({ input }) => {
      const decision = decide(rules, state, { ...input, can_force_disclosure: live });
      state = decision.state_after;
      return decision;
    });
  });
  return sha256Hex(canonicalJson(decisions)).slice(0, 12);
}

export const recordOf = (rules, calls) => ({
  digest: namedPolicy(rules).digest,
  calls: Object.fromEntries(calls.map((call) => [call.id, decisionsDigest(rules, call)])),
});
