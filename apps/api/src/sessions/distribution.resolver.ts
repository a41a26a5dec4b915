import { Args, ArgsType, Field, Float, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { Needs } from '#lib/platform/http';
import { nameSchema } from '#lib/domain/events';
import type { DistributionAnswer, DistributionKey } from '#lib/domain/answers';
import { SessionStore, type Dimension } from '#lib/read/queries';
import { connectionOf, PageArgs, Pager, type Page } from '../graphql/pages.js';
import { Long } from '../graphql/scalars.js';
import { ViolationKindType } from './backtest.types.js';
import { ActionEnum, DimensionEnum } from './enums.js';

@ObjectType('ActionCount', { description: 'How often an action was ordered.' })
class ActionCountType {
  @Field(() => ActionEnum, { description: 'The action.' }) action!: string;
  @Field(() => Long, { description: 'The turns that ordered it.' }) count!: number;
}

@ObjectType('ViolationCount', { description: 'How often a control was violated, at one severity.' })
export class ViolationCountType extends ViolationKindType {
  @Field(() => Long, { description: 'The violations. One turn can have several.' }) count!: number;
}

@ObjectType('DisclosureBucket', {
  description: 'Sessions that took longer than the bucket before, and no longer than this one.',
})
class BucketType {
  @Field(() => Int, { nullable: true, description: 'Null for the last, which has no bound.' })
  upToSeconds!: number | null;
  @Field(() => Long, { description: 'How many.' }) sessions!: number;
}

@ObjectType('TimeToDisclosure', { description: 'From the start of a call to its disclosure, forced ones included.' })
class TimeToDisclosureType {
  @Field(() => Long, { description: 'The sessions for which both times are known. No other counts here.' })
  sessions!: number;
  @Field({ description: 'Their mean.' }) meanSeconds!: number;
  @Field(() => [BucketType], { description: 'Their histogram.' }) buckets!: BucketType[];
}

@ObjectType('PolicyDistribution', { description: 'The stored decisions of one group.' })
class DistributionType {
  @Field(() => String, {
    nullable: true,
    description: 'The UTC day on which the calls began, if grouped by. A call with no time has that of its receipt.',
  })
  day!: string | null;
  @Field(() => String, { nullable: true, description: 'The actor, if grouped by and known.' }) actor!: string | null;
  @Field(() => String, { nullable: true, description: 'The policy version, if grouped by and known.' })
  policyVersion!: string | null;
  @Field(() => Long, { description: 'Its turns.' }) turns!: number;
  @Field(() => Long, { description: 'Recorded turns that hold no known action.' }) turnsWithoutAction!: number;
  @Field(() => [ActionCountType], { description: 'The other turns, by action.' }) actions!: ActionCountType[];
  @Field(() => [ViolationCountType], { description: 'Violations by control and severity.' })
  violations!: ViolationCountType[];
  @Field(() => Long, { description: 'Turns that are partial failures.' }) partialFailures!: number;
  @Field(() => Float, { nullable: true, description: 'Their share of all turns, from 0 to 1.' })
  partialFailureRate!: number | null;
  @Field(() => Long, { description: 'The sessions whose first turn is in this group.' }) sessions!: number;
  @Field(() => Long, { description: 'Those of them that show a disclosure.' }) disclosedSessions!: number;
  @Field(() => Long, { description: 'Those whose disclosure was forced.' }) forcedDisclosures!: number;
  @Field(() => TimeToDisclosureType, { nullable: true, description: 'Null when it is known for none of them.' })
  timeToDisclosure!: TimeToDisclosureType | null;
}

@ArgsType()
class DistributionArgs extends PageArgs {
  @Field(() => String, { nullable: true, description: 'The first UTC day, such as 2026-05-01.' }) from?: string | null;
  @Field(() => String, { nullable: true, description: 'The last UTC day, which is included.' }) to?: string | null;
  @Field(() => [DimensionEnum], { nullable: true, description: 'With none, everything is one group.' })
  groupBy?: Dimension[] | null;
  @Field(() => String, { nullable: true, description: "Only this actor's turns." }) actor?: string | null;
  @Field(() => String, { nullable: true, description: 'Only turns decided under this version.' })
  policyVersion?: string | null;
}

const part = nameSchema.or(z.literal(''));
const groupOrder = {
  name: 'distribution groups',
  key: z.tuple([part, part, part]),
  keyOf: ({ day, actor, policyVersion }: DistributionAnswer): DistributionKey => [
    day ?? '',
    actor ?? '',
    policyVersion ?? '',
  ],
};

const PolicyDistributionConnection = connectionOf('PolicyDistribution', DistributionType);

@Resolver(() => DistributionType)
export class DistributionResolver {
  constructor(
    private readonly store: SessionStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => PolicyDistributionConnection, {
    description: 'Counts of turns, in order of day, actor and version. For rates of calls, ask `callRates`.',
  })
  policyDistribution(@Args() args: DistributionArgs): Promise<Page<DistributionAnswer>> {
    return this.pager.page(args, groupOrder, (after, wanted) =>
      this.store.distribution(args, args.groupBy ?? [], after, wanted),
    );
  }
}
