import { campaignFileKind } from '#lib/domain/campaigns';
import { isObject, sessionStream, type JsonObject, type Source } from '#lib/domain/events';
import {
  BUILT_IN_POLICIES,
  builtInPolicy,
  callShapeOf,
  finishedCallReader,
  hasIdAndTurns,
  keysFor,
  measurementReader,
  MEASUREMENTS_STREAM,
  namedPolicy,
  platformOf,
  POLICIES_STREAM,
  policyDraft,
  policyReader,
  recordedEventReader,
  withFirstReading,
} from '#lib/domain/policy';
import type { EvidenceKind } from '../kind.js';
import { SessionResults } from './results.js';

const builtIn = namedPolicy(builtInPolicy);
const payloadKeys = keysFor(['input_payload']);

/** A call may carry a scenario's label or a dialler's campaign. Taken for a campaign's file, its speech would be shown to every reader. */
function isSpeech(value: JsonObject, { file }: Source): boolean {
  if (platformOf(value)) return true;
  if (campaignFileKind(file) !== null || ('scenario' in value && 'pass' in value) || 'turn_id' in value) return false;
  if ('input_payload' in value) return 'scenario' in value;
  if ('scenario' in value && payloadKeys(value).length > 0) return true;
  const lists = Object.values(value).filter(Array.isArray);
  if (lists.length === 0 || 'control_arm' in value || !callShapeOf(value)) return false;
  return lists.some((list) => list.some(isObject)) || hasIdAndTurns(value);
}

export const sessions = {
  streams: {
    [POLICIES_STREAM]: { role: 'rules', mayHoldSpeech: false },
    [MEASUREMENTS_STREAM]: { role: 'evidence', mayHoldSpeech: false },
    [sessionStream('')]: { role: 'evidence', mayHoldSpeech: true },
  },
  readers: ({ policy = () => builtIn, stored }) => [
    policyReader,
    measurementReader,
    recordedEventReader,
    withFirstReading(finishedCallReader(policy, stored), stored),
  ],
  claims: isSpeech,
  builtIns: BUILT_IN_POLICIES.map(policyDraft),
  results: (context) => new SessionResults(context),
} satisfies EvidenceKind;
