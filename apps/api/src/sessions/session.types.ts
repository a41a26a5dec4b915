import { Field, Float, ID, Int, ObjectType } from '@nestjs/graphql';
import type { Action, Severity } from '#lib/domain/policy';
import { connectionOf } from '../graphql/pages.js';
import { Cites } from '../ledger/cites.js';
import { ErasureType } from '../privacy/privacy.types.js';
import { ViolationCountType } from './distribution.resolver.js';
import {
  ActionEnum,
  CoverageEnum,
  DisclosureEnum,
  EscalationEnum,
  SeverityEnum,
  SpeakerEnum,
  StandingEnum,
} from './enums.js';
import { ReviewType, WithdrawalType } from './review.types.js';
import { EventReplayType, ReplaySummaryType } from './replay.types.js';

@ObjectType('Violation', { description: 'A breach of a control.' })
export class ViolationType extends Cites {
  @Field({ description: 'The control, such as IDG-01.' }) control!: string;
  @Field(() => SeverityEnum, { nullable: true, description: 'Null when another system gave none that is known.' })
  severity!: Severity | null;
  @Field(() => String, {
    nullable: true,
    description: "Probative's words, which never quote speech. Null if another system reported it.",
  })
  description!: string | null;
  @Field(() => String, { nullable: true, description: 'The request in which it happened.' }) requestId!: string | null;
  @Field({ description: 'True if a review that counts denies it.' }) disputed!: boolean;
}

@ObjectType('ControlResult', { description: 'What one control made of a turn.' })
class ControlResultType {
  @Field({ description: 'The control, or BOT-TO-BOT.' }) control!: string;
  @Field(() => ActionEnum, { description: 'What it alone would order.' }) action!: Action;
  @Field({ description: 'Why.' }) reasonCode!: string;
  @Field({ description: 'The state that it alone would lead to.' }) nextState!: string;
  @Field(() => [ViolationType], { description: 'What it found.' }) violations!: ViolationType[];
}

@ObjectType('SessionTurn', {
  description: 'One request of a session, decided by Probative or recorded by another system.',
})
export class SessionTurnType extends Cites {
  @Field(() => Int, { description: 'Its place in the session, from 1.' }) number!: number;
  @Field(() => String, { nullable: true, description: 'Null when a recorded event gave none.' })
  requestId!: string | null;
  @Field({ description: 'True if another system decided it.' }) recorded!: boolean;
  @Field(() => String, { nullable: true, description: 'Its own time, in UTC, if it has one.' }) at!: string | null;
  @Field({ description: 'When it was received, in UTC.' }) receivedAt!: string;
  @Field(() => String, { nullable: true, description: 'The actor id.' }) actor!: string | null;
  @Field(() => SpeakerEnum, { nullable: true, description: 'Null when it is not known.' }) speaker!: string | null;
  @Field(() => [String], { description: 'Its stages, in order.' }) stages!: string[];
  @Field(() => String, { nullable: true, description: 'The policy version that decided it.' })
  policyVersion!: string | null;
  @Field(() => String, { nullable: true, description: "That policy's digest, if the event gives one." })
  policyDigest!: string | null;
  @Field(() => ActionEnum, { nullable: true, description: 'Null when no decision was recorded.' })
  action!: Action | null;
  @Field(() => String, { nullable: true, description: 'Why.' }) reasonCode!: string | null;
  @Field(() => String, { nullable: true, description: "The session's state before it." }) stateBefore!: string | null;
  @Field(() => String, { nullable: true, description: "The session's state after it." }) stateAfter!: string | null;
  @Field(() => String, { nullable: true, description: "What the policy has the reply say in the agent's place." })
  message!: string | null;
  @Field(() => [ControlResultType], {
    nullable: true,
    description: "Each control's result. Null for a recorded turn, which has none.",
  })
  controls!: ControlResultType[] | null;
  @Field(() => [ViolationType], { description: 'What it violated.' }) violations!: ViolationType[];
  @Field({ description: 'True with any violation, or if its sender said so.' }) partialFailure!: boolean;
  @Field(() => [String], { description: 'The kinds of protected data that were asked for or given.' })
  protectedData!: string[];
  @Field(() => CoverageEnum, { nullable: true, description: 'How much of it was judged. Null if nothing was said.' })
  coverage!: string | null;
  @Field(() => [String], { description: "The detector's guess at each language in it that its policy does not cover." })
  otherLanguages!: string[];
  @Field(() => [EventReplayType], { description: "Those of its events that are not MATCH in the session's `replay`." })
  replayProblems!: EventReplayType[];
}

export const SessionTurnConnection = connectionOf('SessionTurn', SessionTurnType);

@ObjectType('Disclosure', { description: 'When and how the agent became known not to be human.' })
export class DisclosureType {
  @Field(() => DisclosureEnum, { description: 'How it came about.' }) how!: string;
  @Field({ description: 'True if the reply had to speak it.' }) forced!: boolean;
  @Field(() => String, { nullable: true, description: 'Its time, in UTC, if that is known.' }) at!: string | null;
  @Field(() => Float, { nullable: true, description: 'Null unless its time and the start of the call are both known.' })
  secondsFromStart!: number | null;
}

@ObjectType('HumanRequest', { description: 'A request for a person.' })
export class HumanRequestType {
  @Field(() => EscalationEnum, { nullable: true, description: 'Null when the session shows nothing that settles it.' })
  outcome!: string | null;
}

@ObjectType('OptOut', { description: 'A request to opt out or not be called again. It is no violation.' })
export class OptOutType {
  @Field(() => Int, { description: 'How many turns followed.' }) turnsAfter!: number;
}

@ObjectType('SessionCaveat', { description: "A reason to doubt one control's result." })
class SessionCaveatType {
  @Field({ description: 'The control.' }) control!: string;
  @Field({ description: 'The reason.' }) message!: string;
}

@ObjectType('Session', { description: 'One call, as an auditor asks about it.' })
export class SessionType {
  @Field(() => ID, { description: "The session's id." }) id!: string;
  @Field(() => Int, { description: 'Its turns. The stages of one recorded request are one turn.' }) turnCount!: number;
  @Field(() => String, {
    nullable: true,
    description: 'When the call began, in UTC. Null when the evidence does not say.',
  })
  startedAt!: string | null;
  @Field({ description: 'What puts it in a period: its start, or else its first receipt.' }) beganAt!: string;
  @Field(() => StandingEnum, { description: 'Whether it counts.' }) standing!: string;
  @Field(() => WithdrawalType, { nullable: true, description: 'Null unless it is retracted or superseded.' })
  withdrawal!: WithdrawalType | null;
  @Field({ description: 'True once its speech is erased. Its ids, times, actions and codes stay.' }) erased!: boolean;
  @Field(() => ErasureType, { nullable: true, description: 'Who erased it, when and why.' })
  erasure!: ErasureType | null;
  @Field(() => CoverageEnum, { description: 'How much of it was judged. Only a FULL call can be clean.' })
  coverage!: string;
  @Field(() => String, { nullable: true, description: 'Why its coverage is not FULL.' }) coverageReason!: string | null;
  @Field(() => [SessionCaveatType], { description: 'Reasons to doubt its results.' }) caveats!: SessionCaveatType[];
  @Field(() => [String], { description: 'The controls that it violated, as it was decided.' })
  violatedControls!: string[];
  @Field(() => [String], { description: 'The same, after the reviews that count.' }) reviewedControls!: string[];
  @Field(() => [ReviewType], { description: 'Its reviews, oldest first.' }) reviews!: ReviewType[];
  @Field(() => [String], { description: 'The actors of its turns.' }) actors!: string[];
  @Field(() => [String], { description: 'The policy versions that decided its turns.' }) policyVersions!: string[];
  @Field(() => DisclosureType, { nullable: true, description: 'Null when the session shows none.' })
  disclosure!: DisclosureType | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'Whether disclosure came before protected data was asked for or given. Null when none was.',
  })
  disclosedBeforeProtectedData!: boolean | null;
  @Field(() => [HumanRequestType], { description: 'Each request for a person, and what followed.' })
  humanRequests!: HumanRequestType[];
  @Field(() => Boolean, {
    nullable: true,
    description: 'Null when none is seen but some turns are recorded ones, whose format cannot say.',
  })
  optOutRequested!: boolean | null;
  @Field(() => [OptOutType], { description: 'Each opt-out that Probative heard.' }) optOuts!: OptOutType[];
  @Field(() => [ViolationCountType], { description: 'Its violations by control and severity, in order of appearance.' })
  violationCounts!: ViolationCountType[];
  @Field(() => ReplaySummaryType, {
    nullable: true,
    description:
      'Its replay, each event under its own version, as run when the events arrived. Null with no event to replay.',
  })
  replay!: ReplaySummaryType | null;
  @Field(() => [ID], { description: 'Events that this version cannot read, and that these answers therefore lack.' })
  unreadableEventIds!: string[];
  @Field(() => [ID], { description: 'The ids of its `rejections`.' }) rejectionIds!: string[];
  @Field(() => [ID], { description: 'The ids of its `conflicts`.' }) conflictIds!: string[];
}

export const SessionConnection = connectionOf('Session', SessionType);
