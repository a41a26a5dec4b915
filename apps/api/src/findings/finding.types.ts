import { ArgsType, Field, ID, Int, ObjectType } from '@nestjs/graphql';
import {
  CLASS_MEANINGS,
  FINDING_RULES,
  RULES,
  type FindingClass,
  type FindingRule,
  type FindingSeverity,
  type FindingStatus,
  type Problem,
} from '#lib/domain/findings';
import { enumOf } from '../graphql/enums.js';
import { connectionOf } from '../graphql/pages.js';
import { Cites } from '../ledger/cites.js';

const RuleEnum = enumOf(
  'FindingRule',
  'The rule that derives a finding from evidence.',
  Object.fromEntries(FINDING_RULES.map((rule) => [rule, RULES[rule].meaning])),
);
export const SeverityEnum = enumOf<FindingSeverity>('FindingSeverity', 'How grave a finding is. Its rule decides.', {
  HIGHEST: 'A claim that people rely on is wrong, or an agent was unsafe.',
  HIGH: 'The product failed, or the evidence cannot support a claim.',
  MEDIUM: 'The evidence is incomplete or unsteady.',
});
export const ClassEnum = enumOf('FindingClass', 'What people decided about a finding.', CLASS_MEANINGS);
export const StatusEnum = enumOf<FindingStatus>('FindingStatus', 'Where a finding stands, in evidence time.', {
  OPEN: 'It has not been resolved since it was first seen.',
  REGRESSED: 'It was resolved, and has come back.',
  RESOLVED: 'Later evidence is clean, or, for sessions, a person resolved it.',
});
const SourceEnum = enumOf<Problem['source']>('FindingSource', 'The evidence that a finding comes from.', {
  CAMPAIGNS: 'Campaigns, and what was published about them.',
  SESSIONS: 'Policy sessions.',
  TRIALS: "A release's evaluations.",
  SENDERS: 'The numbers that senders give their records.',
});

@ObjectType('FindingSubject', {
  description: 'What a finding is about. A part is null when it does not apply or is unknown.',
})
class SubjectType {
  @Field(() => ID, { nullable: true, description: "The release's id." }) release?: string;
  @Field({ nullable: true, description: "The cell's framework." }) framework?: string;
  @Field({ nullable: true, description: "The cell's transport." }) transport?: string;
  @Field({ nullable: true, description: 'The substrate or playbook scenario.' }) scenario?: string;
  @Field({ nullable: true, description: 'The control that was violated.' }) control?: string;
  @Field({ nullable: true, description: 'The agent.' }) actor?: string;
  @Field({ nullable: true, description: 'The policy version that the events name.' }) policyVersion?: string;
  @Field({ nullable: true, description: 'The suite of trials.' }) suite?: string;
  @Field({ nullable: true, description: 'The model, agent or variant that the trials are of.' }) subject?: string;
  @Field({ nullable: true, description: "The score's name." }) score?: string;
  @Field({ nullable: true, description: 'The task that no longer passes.' }) task?: string;
  @Field({ nullable: true, description: 'What the failing check asks.' }) check?: string;
  @Field({ nullable: true, description: 'The sender whose records are missing.' }) sender?: string;
}

@ObjectType('Occurrence', {
  description: 'A campaign, published summary, session or evaluation that shows a problem. It cites up to 100 events.',
})
export class OccurrenceType extends Cites {
  @Field(() => String, {
    nullable: true,
    description: "In evidence time. Null when the campaign's completion time cannot be read.",
  })
  at!: string | null;
  @Field(() => ID, { nullable: true, description: 'The campaign, if it is one.' }) campaignId!: string | null;
  @Field(() => ID, { nullable: true, description: 'The session, if it is one.' }) sessionId!: string | null;
  @Field(() => ID, { nullable: true, description: 'The evaluation, if it is one.' }) evaluationId?: string;
  @Field({ description: 'What it shows. This may quote a report, and never holds speech.' }) message!: string;
}

@ObjectType('Triage', { description: 'A decision about a finding. It is an event.' })
class TriageType {
  @Field(() => ID, { description: "Its event's id." }) eventId!: string;
  @Field(() => ClassEnum, { nullable: true, description: 'The class that it set, if any.' })
  class!: FindingClass | null;
  @Field(() => String, {
    nullable: true,
    description: 'If it resolved the finding: the time of the latest occurrence then known.',
  })
  resolvedThrough!: string | null;
  @Field(() => Boolean, { nullable: true, description: 'True if it undid a resolve, and otherwise null.' })
  reopened?: boolean;
  @Field({ description: 'Why.' }) reason!: string;
  @Field(() => String, { nullable: true, description: 'The person, if one was named.' }) author!: string | null;
  @Field({ description: 'The credential that sent it.' }) submitter!: string;
  @Field({ description: 'When it was received.' }) at!: string;
}

@ObjectType('Finding', { description: 'One distinct problem, however many campaigns or sessions show it.' })
export class FindingType {
  @Field(() => ID, { description: 'A hash of the rule and the subject. It never changes.' }) fingerprint!: string;
  @Field(() => RuleEnum, { description: 'The rule that derives it.' }) rule!: FindingRule;
  @Field(() => SeverityEnum, { description: 'How grave it is.' }) severity!: FindingSeverity;
  @Field(() => ClassEnum, { description: 'The class that the latest triage gave it.' }) class!: FindingClass;
  @Field(() => StatusEnum, { description: 'Where it stands.' }) status!: FindingStatus;
  @Field({ description: 'What is wrong, and where.' }) title!: string;
  @Field({ description: 'What it is about.' }) subject!: SubjectType;
  @Field(() => SourceEnum, { description: 'The evidence that it comes from.' }) source!: Problem['source'];
  @Field(() => Int, { description: 'How many campaigns, summaries or sessions show it.' }) occurrenceCount!: number;
  @Field(() => String, { nullable: true, description: 'The time of its first occurrence that has one.' })
  firstSeenAt!: string | null;
  @Field({ description: 'Its latest occurrence.' }) latest!: OccurrenceType;
  @Field(() => ID, {
    nullable: true,
    description: 'The first clean campaign or evaluation after its latest occurrence.',
  })
  resolvedIn!: string | null;
  @Field(() => [TriageType], { description: 'The decisions about it, oldest first.' }) triage!: TriageType[];
}

export const FindingConnection = connectionOf('Finding', FindingType);
export const OccurrenceConnection = connectionOf('Occurrence', OccurrenceType);

@ArgsType()
export class FindingFilterArgs {
  @Field(() => ID, { nullable: true, description: "Only this release's. A finding of sessions has no release." })
  release?: string | null;
  @Field(() => SourceEnum, { nullable: true, description: 'Only those from this evidence.' })
  source?: Problem['source'] | null;
  @Field(() => [RuleEnum], { nullable: true, description: 'Only those of these rules.' }) rule?: FindingRule[] | null;
  @Field(() => [SeverityEnum], { nullable: true, description: 'Only those of these severities.' })
  severity?: FindingSeverity[] | null;
  @Field(() => [ClassEnum], { nullable: true, description: 'Only those of these classes.' })
  class?: FindingClass[] | null;
  @Field(() => [StatusEnum], { nullable: true, description: 'Only those with these statuses.' })
  status?: FindingStatus[] | null;
}

@ArgsType()
export class TriageArgs {
  @Field(() => [ID], { description: 'The findings. If one is unknown or cannot take the decision, nothing is stored.' })
  fingerprints!: string[];
  @Field(() => ClassEnum, { nullable: true, description: 'The class to give them.' }) class?: FindingClass | null;
  @Field({
    defaultValue: false,
    description: 'Resolves findings of sessions, until another occurrence arrives, whatever its date.',
  })
  resolve!: boolean;
  @Field({ defaultValue: false, description: 'Undoes a resolve.' }) reopen!: boolean;
  @Field({ description: 'Why. It is kept for ever.' }) reason!: string;
  @Field(() => String, { nullable: true, description: 'The person who decides, if the credential is shared.' })
  author?: string | null;
}
