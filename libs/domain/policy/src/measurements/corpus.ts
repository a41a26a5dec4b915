import { z } from 'zod';
import {
  describeIssues,
  isObject,
  itemsOf,
  nameSchema,
  type JsonObject,
  type JsonPath,
  type Source,
  type SourceDocument,
} from '#lib/domain/events';
import type { EngineInput } from '../engine/types.js';
import { firstBuiltIn } from '../policies/first-built-in.js';
import type { Policy } from '../policies/policy.js';
import { turnsOfCall } from '../reading/call-turns.js';
import { hasIdAndTurns } from '../reading/plain-call.js';
import { callShapeOf } from '../reading/shapes.js';
import { pendingTurn, turnRequestSchema } from '../turns/turn-request.js';
import { labelsSchema, type Labels } from './labels.js';

export interface CorpusCall {
  id: string;
  /** All that the engine gets. */
  inputsUnder: (policy: Policy) => EngineInput[];
  labels: Labels | null;
  /** Whether it is a governance scenario rather than a transcript. */
  scenario: boolean;
  /** Whether its turns have audit fields, without which ATR-01 has nothing to check. */
  audited: boolean;
}

/** What a corpus's digest covers, which is the same under every policy. */
export const contentOfCall = ({ inputsUnder, ...call }: CorpusCall): object => ({
  ...call,
  inputs: inputsUnder(firstBuiltIn),
});

/** A scenario's turn may say what a live turn may say, and no more. */
const scenarioTurnSchema = turnRequestSchema
  .omit({ session_id: true, request_id: true, text: true, policy_version: true })
  .extend({ speech_text: z.string() });

const scenarioSchema = z
  .object({ scenario_id: nameSchema, turns: z.array(scenarioTurnSchema).min(1) })
  .transform(({ scenario_id: id, turns }) => ({
    id,
    inputsUnder: () =>
      turns.map(
        (turn) => pendingTurn({ ...turn, text: turn.speech_text, session_id: id, request_id: id }, 'call').input,
      ),
    scenario: true,
    audited: turns.some((turn) => turn.execution_context !== undefined || turn.actor_id !== undefined),
  }));

/** A call may name its scenario too. */
function isScenario(value: JsonObject): boolean {
  if (!('scenario_id' in value) || 'id' in value) return false;
  const turns: unknown[] = Array.isArray(value.turns) ? value.turns : [];
  return !hasIdAndTurns(value) || turns.some((turn) => isObject(turn) && 'speech_text' in turn);
}

/** A document is one call, or holds lists of them under any names. */
export function callDocuments(document: SourceDocument): SourceDocument[] {
  if (isScenario(document.value) || callShapeOf(document.value)) return [document];
  const items = Object.entries(document.value)
    .filter(([, member]) => Array.isArray(member) && member.some(isObject))
    .flatMap(([key]) => itemsOf(document, key));
  return items.length > 0 ? items : [document];
}

export function readCorpusCall(
  value: JsonObject,
  source: Source = {},
): { call: CorpusCall } | { fault: { path: JsonPath; message: string } } {
  const schema = isScenario(value)
    ? scenarioSchema
    : callShapeOf(value)
        ?.schema(source)
        .transform(
          (call) =>
            call && {
              id: call.id,
              inputsUnder: (policy: Policy) => turnsOfCall(call, policy).map(({ input }) => input),
              scenario: false,
              audited: false,
            },
        );
  if (!schema) return { fault: { path: [], message: 'not a call: a call has id and turns' } };
  const call = schema.safeParse(value);
  if (!call.success) return { fault: describeIssues(call.error) };
  if (!call.data) return { fault: { path: [], message: 'not a finished call' } };
  const labels = labelsSchema.safeParse(value);
  return labels.success ? { call: { ...call.data, labels: labels.data } } : { fault: describeIssues(labels.error) };
}
