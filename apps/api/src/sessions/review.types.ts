import { ArgsType, Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { REVIEW_KINDS, REVIEW_STATUSES, type ReviewKind, type ReviewStatus } from '#lib/domain/policy';
import { enumOf } from '../graphql/enums.js';
import { connectionOf, ListArgs } from '../graphql/pages.js';

const KindEnum = enumOf<ReviewKind>('ReviewKind', 'What a review says.', REVIEW_KINDS);
const StatusEnum = enumOf<ReviewStatus>('ReviewStatus', 'Whether a review counts.', REVIEW_STATUSES);

@ObjectType('ReviewRuling', { description: 'The act that approved or declined a review.' })
export class ActType {
  @Field(() => ID, { description: "Its event's id." }) eventId!: string;
  @Field({ description: 'The credential that sent it.' }) submitter!: string;
  @Field(() => String, { nullable: true, description: 'The person, if one was named.' }) author!: string | null;
  @Field({ description: 'When it was received, in UTC.' }) at!: string;
}

@ObjectType('Review', { description: "A person's word on one violation of one call. It changes no decision." })
export class ReviewType extends ActType {
  @Field(() => ID, { description: 'The call.' }) sessionId!: string;
  @Field(() => KindEnum, { description: 'Whether it denies a violation or adds one.' }) kind!: ReviewKind;
  @Field({ description: 'The control, such as IDG-01.' }) control!: string;
  @Field(() => [ID], {
    description: 'The events whose violations it denies, or that of the turn to which it adds one.',
  })
  eventIds!: string[];
  @Field(() => StatusEnum, { description: 'Whether it counts.' }) status!: ReviewStatus;
  @Field(() => ActType, { nullable: true, description: 'Null until someone approves or declines it.' })
  ruling!: ActType | null;
}

export const ReviewConnection = connectionOf('Review', ReviewType);

@ObjectType('SessionWithdrawal', { description: 'The correction that took a call out of every figure.' })
export class WithdrawalType extends ActType {
  @Field(() => ID, { nullable: true, description: 'The session that takes its place. Null for a retraction.' })
  replacement!: string | null;
}

@ArgsType()
export class ReviewsArgs extends ListArgs {
  @Field(() => StatusEnum, {
    nullable: true,
    description: 'Only those with this status. PENDING gives the queue, without erased calls.',
  })
  status?: ReviewStatus | null;
  @Field(() => ID, { nullable: true, description: "Only this call's." }) sessionId?: string | null;
}

@ArgsType()
class AuthorArgs {
  @Field(() => String, { nullable: true, description: 'The person, if the credential is shared.' })
  author?: string | null;
}

@ArgsType()
export class ReviewCallArgs extends AuthorArgs {
  @Field(() => ID, { description: 'The call.' }) sessionId!: string;
  @Field(() => KindEnum, { description: 'Whether to deny a violation or add one.' }) kind!: ReviewKind;
  @Field({ description: 'The control, such as IDG-01.' }) control!: string;
  @Field(() => Int, {
    nullable: true,
    description: "The turn's number. Without it, a dispute denies all the call's violations of the control so far.",
  })
  turn?: number | null;
  @Field({ description: 'Why. It may quote the call, and is guarded as speech is.' }) reason!: string;
}

@ArgsType()
export class RuleArgs extends AuthorArgs {
  @Field(() => ID, { description: "The review's eventId." }) review!: string;
  @Field({ description: 'False declines it, which its own submitter may do too.' }) approve!: boolean;
  @Field(() => String, { nullable: true, description: 'Why.' }) reason?: string | null;
}
