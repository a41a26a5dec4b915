import { attempt, isEqual } from 'es-toolkit';
import type { DecisionHeader, LedgerEvent } from '#lib/domain/events';
import { DECISION, RECORDED, recordedSchema, recordedValueOf, traceOf } from '#lib/domain/policy';

const SHOWN_CHARACTERS = 300;

const shown = (header: DecisionHeader | null): string =>
  header ? JSON.stringify([header.policyVersion, header.action, header.codes]).slice(0, SHOWN_CHARACTERS) : 'none';

/** Null when the payload calls for no header. Undefined when it cannot be read, which replay reports. */
function headerOfPayload(event: LedgerEvent): DecisionHeader | null | undefined {
  if (event.type === DECISION) {
    const trace = traceOf(event);
    if (!trace) return undefined;
    const codes = trace.controls.map(({ reason_code }) => reason_code);
    return { policyVersion: trace.policy_version, action: trace.action, codes };
  }
  if (event.type !== RECORDED) return null;
  const [, record] = attempt(() => recordedSchema.parse(recordedValueOf(event)));
  if (!record) return undefined;
  const { policy_version, action = null, reason_code } = record.policy_decision ?? {};
  // Another system may send the version beside the payload. If the two differ, replay reports that.
  const policyVersion = event.decision?.policyVersion ?? policy_version;
  return policyVersion ? { policyVersion, action, codes: reason_code ? [reason_code] : [] } : null;
}

/** decisions.csv, and all that a redacted bundle says of decisions, rest on the headers in the leaves. */
export function headerDifference(event: LedgerEvent): string | null {
  const [inLeaf, inPayload] = [event.decision ?? null, headerOfPayload(event)];
  if (inPayload === undefined || isEqual(inLeaf, inPayload)) return null;
  return `The leaf of event ${event.id} gives the decision ${shown(inLeaf)}, and its payload gives ${shown(inPayload)}`;
}
