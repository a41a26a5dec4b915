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
    .map((path) => ({ path, text: readFileSync(new URL(path, folder), 'utf8') }));
}

export const shippedPolicies = () => [
  ...BUILT_IN_POLICIES,
  ...examples(/^policies\/.*\.(json|yaml)$/).map(({ text }) => policySchema.parse(parse(text))),
];

export const tuningFiles = () =>
  examples(/^calls\/tuning.*\.jsonl$/).map(({ path, text }) => ({
    path,
    calls: text
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => JSON.parse(line))
      .map((call) => callShapeOf(call).schema({}).parse(call)),
  }));

const shortDigest = (value) => sha256Hex(canonicalJson(value)).slice(0, 12);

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
  return shortDigest(decisions);
}

/** These have a digest for each call. The larger files have one each, which keeps the record small. */
const BY_CALL = ['calls/tuning.jsonl', 'calls/tuning-2.jsonl'];

export const recordOf = (rules, files) => ({
  digest: namedPolicy(rules).digest,
  calls: Object.fromEntries(
    files.flatMap(({ path, calls }) => {
      const digests = calls.map((call) => [call.id, decisionsDigest(rules, call)]);
      return BY_CALL.includes(path) ? digests : [[path, shortDigest(digests)]];
    }),
  ),
});
