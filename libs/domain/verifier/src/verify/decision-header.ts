import { attempt, isEqual, pick } from 'es-toolkit';
import { isErased, type DecisionHeader, type LedgerEvent } from '#lib/domain/events';
import { DECISION, factsOf, RECORDED, recordedSchema, recordedValueOf, traceOf } from '#lib/domain/policy';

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

/** decisions.csv, and all that a redacted bundle says of decisions, rest on the headers and facts in the leaves. */
export function headerDifference(event: LedgerEvent): string | null {
  const facts = event.facts && factsOf(event);
  // What an erasure keeps has no text, from which alone coverage follows.
  const compared = isErased(event)
    ? ['actor', 'violated', 'kind', 'control', 'events', 'review', 'approved', 'target']
    : null;
  const [signed, derived] = [event.facts, facts].map((each) => (each && compared ? pick(each, compared) : each));
  if (!isEqual(signed, derived)) return `The leaf of event ${event.id} gives other facts than its payload`;
  const [inLeaf, inPayload] = [event.decision ?? null, headerOfPayload(event)];
  if (inPayload === undefined || isEqual(inLeaf, inPayload)) return null;
  return `The leaf of event ${event.id} gives the decision ${shown(inLeaf)}, and its payload gives ${shown(inPayload)}`;
}
