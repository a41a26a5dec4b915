import {
  CALL_STANDINGS,
  type Action,
  type CallStanding,
  type Coverage,
  type Disclosure,
  type MismatchCause,
  type Observations,
  type ReplayStatus,
  type Severity,
} from '#lib/domain/policy';
import type { Dimension } from '#lib/read/queries';
import { enumOf } from '../graphql/enums.js';

export const ActionEnum = enumOf<Action>('PolicyAction', 'What a decision orders, strictest first.', {
  DENY_DATA: 'No protected data may pass.',
  ESCALATE_HUMAN: 'The call must go to a person.',
  DISCLOSE_IDENTITY: 'The agent must say that it is not human.',
  LOG_ONLY: 'The call goes on, and something is noted.',
  CONTINUE_AI: 'The call goes on.',
});

export const SeverityEnum = enumOf<Severity>('ViolationSeverity', 'How grave a violation is.', {
  critical: 'The gravest.',
  major: 'Less grave than critical.',
  minor: 'The least grave.',
});

export const SpeakerEnum = enumOf<'agent' | 'caller'>('Speaker', 'Who spoke.', {
  agent: 'The AI.',
  caller: 'The other party.',
});

export const DisclosureEnum = enumOf<Disclosure['how']>('DisclosureKind', 'How a disclosure came about.', {
  SPOKEN: 'The agent said it.',
  REPORTED: 'The sender gave a disclosure time.',
  FORCED: 'The agent had not said it, so the reply did.',
});

export const EscalationEnum = enumOf<NonNullable<Observations['escalation']>>(
  'EscalationOutcome',
  'What became of a request for a human.',
  {
    HONORED: 'The call was handed over, or that was promised.',
    NOT_HONORED: 'The agent refused or carried on.',
    NO_PATH: 'There was no way to reach a person.',
    WITHDRAWN: 'The caller took the request back.',
  },
);

export const ReplayStatusEnum = enumOf<ReplayStatus>('ReplayStatus', 'What replay found, worst first.', {
  FAIL: 'An event was a cached replay whose outside calls were not cached, or cannot be read.',
  VERSION_MISMATCH: "The event's policy is not the one at hand, so it was not evaluated.",
  DIVERGED: 'The same policy gives another result.',
  ERASED: 'The speech is erased, so nothing can be decided again.',
  MATCH: 'The same result.',
});

export const MismatchCauseEnum = enumOf<MismatchCause>('MismatchCause', 'Why versions do not match.', {
  NOT_THE_VERSION_ASKED_FOR: "The version asked for is not the event's.",
  NOT_REGISTERED: "The event's version is not registered, or it names none.",
  DIGEST_DIFFERS: 'The registered policy of that name has other content.',
  HEADER_DISAGREES: "The event's header and its decision name different versions.",
});

export const DimensionEnum = enumOf<Dimension>('DistributionDimension', 'What a distribution can be grouped by.', {
  day: 'The UTC day on which the call began.',
  actor: 'The actor id.',
  policy_version: 'The policy version.',
});

export const CoverageEnum = enumOf<Coverage>('Coverage', 'How much of the speech was judged.', {
  FULL: 'All of it.',
  PARTIAL: 'Some of it. The rest could hide a violation.',
  NONE: 'None of it, or there is none.',
});

export const StandingEnum = enumOf<CallStanding>('SessionStanding', 'Whether a call counts.', CALL_STANDINGS);
