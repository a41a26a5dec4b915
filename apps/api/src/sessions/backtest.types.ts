import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { EXAMPLES_PER_CONTROL, type SpokenText } from '#lib/domain/policy';
import { PageInfo } from '../graphql/pages.js';
import { Cites } from '../ledger/cites.js';
import { ActionEnum, SeverityEnum } from './enums.js';
import { SpokenTextType } from './spoken-text.js';

@ObjectType('ViolationKind', { description: 'A violation, without its words.' })
export class ViolationKindType {
  @Field({ description: 'The control.' }) control!: string;
  @Field(() => SeverityEnum, { nullable: true, description: 'Null when another system gave none that is known.' })
  severity!: string | null;
}

@ObjectType('Ruling', { description: 'One side of a changed decision.' })
class RulingType {
  @Field(() => ActionEnum, { description: 'What it orders.' }) action!: string;
  @Field(() => String, { nullable: true, description: 'Why.' }) reasonCode!: string | null;
  @Field(() => [ViolationKindType], { description: 'What it finds.' }) violations!: ViolationKindType[];
}

@ObjectType('ChangedDecision', { description: 'A decision that the candidate would make otherwise.' })
export class ChangedDecisionType extends Cites {
  @Field(() => ID, { description: "The session's id." }) sessionId!: string;
  @Field(() => String, { nullable: true, description: 'The request.' }) requestId!: string | null;
  @Field(() => [Int], { description: 'The numbers of its turns: several, if the candidate reads them as one.' })
  turns!: number[];
  @Field(() => String, { nullable: true, description: 'The version that made the stored decision.' })
  policyVersion!: string | null;
  @Field(() => SpokenTextType, { nullable: true, description: 'What was said.' }) text!: SpokenText | null;
  @Field(() => [String], { description: 'The controls that change it.' }) controls!: string[];
  @Field({ description: 'The stored decision.' }) stored!: RulingType;
  @Field({ description: "The candidate's." }) candidate!: RulingType;
}

@ObjectType('ControlChange', {
  description: 'What the candidate changes for one control. Each figure counts decisions.',
})
class ControlChangeType {
  @Field({ description: 'The control.' }) control!: string;
  @Field(() => Int, { description: 'Changed by it: in being violated, in severity, or in the action.' })
  changed!: number;
  @Field(() => Int, { description: 'Stored with a violation of it.' }) violatedBefore!: number;
  @Field(() => Int, { description: 'With a violation of it under the candidate.' }) violatedAfter!: number;
  @Field(() => Int, { description: 'With one only under the candidate.' }) newlyViolated!: number;
  @Field(() => Int, { description: 'With one only as stored.' }) noLongerViolated!: number;
}

@ObjectType('ActionChange', { description: 'Decisions that go from one action to another.' })
class ActionChangeType {
  @Field(() => ActionEnum, { description: 'The stored action.' }) from!: string;
  @Field(() => ActionEnum, { description: "The candidate's." }) to!: string;
  @Field(() => Int, { description: 'How many.' }) count!: number;
}

@ObjectType('Backtest', {
  description: 'One page of sessions under a candidate policy. The counts of all pages add up.',
})
export class BacktestType {
  @Field({ description: "The candidate's name." }) candidate!: string;
  @Field({ description: "The candidate's digest." }) digest!: string;
  @Field(() => Int, { description: 'The sessions of this page.' }) sessions!: number;
  @Field(() => Int, { description: 'Those with a changed decision.' }) changedSessions!: number;
  @Field(() => Int, { description: 'The decisions that were compared.' }) decisions!: number;
  @Field(() => Int, { description: 'Those whose action, violated controls or severities would change.' })
  changedDecisions!: number;
  @Field(() => Int, { description: 'Requests with no stored action to compare with, and unreadable events.' })
  notCompared!: number;
  @Field(() => Int, { description: 'Sessions that are left out of every other figure, since their speech is erased.' })
  erasedSessions!: number;
  @Field(() => [ControlChangeType], { description: 'The changes by control.' }) controls!: ControlChangeType[];
  @Field(() => [ActionChangeType], { description: 'The changes of action.' }) actionChanges!: ActionChangeType[];
  @Field(() => [ChangedDecisionType], { description: `The first ${EXAMPLES_PER_CONTROL} changes of each control.` })
  examples!: ChangedDecisionType[];
  @Field(() => [ChangedDecisionType], { description: 'Every changed decision in the sessions of this page.' })
  changes!: ChangedDecisionType[];
  @Field({ description: 'Where this page ends.' }) pageInfo!: PageInfo;
}
