import { ArgsType, Field, ID, InputType, Int, IntersectionType } from '@nestjs/graphql';
import type { SessionFilter } from '#lib/read/queries';
import type { CallStanding } from '#lib/domain/policy';
import { ListArgs, OrderedArgs, PageArgs } from '../graphql/pages.js';
import { StandingEnum } from './enums.js';

@InputType('SessionFilter', { description: 'Which sessions. One must meet every condition that is given.' })
export class SessionFilterInput implements SessionFilter {
  @Field(() => ID, { nullable: true, description: 'With this id.' }) id?: string | null;
  @Field(() => String, { nullable: true, description: 'With a turn of this actor.' }) actor?: string | null;
  @Field(() => String, { nullable: true, description: 'With a turn decided under this policy version.' })
  policyVersion?: string | null;
  @Field(() => String, {
    nullable: true,
    description: "With a violation of this control, such as IDG-01. With `actor`, it must be that actor's.",
  })
  violatedControl?: string | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'True: with any violation. False: read in full, and with none.',
  })
  violating?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Makes the two before go by what stands after the reviews.' })
  asReviewed?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Whether its coverage is FULL.' }) fullyRead?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Whether it has a review that awaits approval.' })
  underReview?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Whether it has a review that counts.' }) reviewed?:
    boolean | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'Whether it has a review that counts and that nobody approved.',
  })
  reviewedWithoutApproval?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Whether it names any actor.' }) hasActor?: boolean | null;
  @Field(() => StandingEnum, { nullable: true, description: 'COUNTED, unless given.' }) standing?: CallStanding | null;
  @Field(() => String, {
    nullable: true,
    description: 'Begun in or after this UTC month, day or time. With no time of its own, its receipt counts.',
  })
  from?: string | null;
  @Field(() => String, { nullable: true, description: 'Begun in or before this UTC month, day or time.' }) to?:
    string | null;
}

@ArgsType()
export class SessionsArgs extends PageArgs {
  @Field(() => SessionFilterInput, { nullable: true, description: 'Which sessions. All, unless given.' })
  filter?: SessionFilter | null;
}

@ArgsType()
export class OrderedSessionsArgs extends IntersectionType(SessionsArgs, OrderedArgs) {}

@ArgsType()
export class SessionTurnsArgs extends ListArgs {
  @Field(() => Int, { nullable: true, description: 'Leave out the turns before this number.' }) from?: number | null;
}
