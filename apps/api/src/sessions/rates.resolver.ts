import { Args, ArgsType, Field, Float, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { Needs } from '#lib/platform/http';
import { RATE_PERIODS, type CallRatesAnswer, type RatePeriod, type RatesKey } from '#lib/domain/answers';
import { nameSchema } from '#lib/domain/events';
import { MonitoringStore } from '#lib/read/queries';
import { enumOf } from '../graphql/enums.js';
import { connectionOf, PageArgs, Pager, type Page } from '../graphql/pages.js';

const PeriodEnum = enumOf<RatePeriod>('RatePeriod', 'A length of time that rates can be given for.', RATE_PERIODS);

@ObjectType({ isAbstract: true })
class ViolationRateType {
  @Field(() => Int, { description: 'The judged calls with a violation, as they were decided.' }) violated!: number;
  @Field(() => Float, { nullable: true, description: 'Their share of the judged calls. Null if none was judged.' })
  rate!: number | null;
  @Field(() => Int, { description: 'The judged calls with a violation, after the reviews that count.' })
  violatedAsReviewed!: number;
  @Field(() => Float, { nullable: true, description: 'Their share of the judged calls. Null if none was judged.' })
  rateAsReviewed!: number | null;
  @Field(() => Int, { description: 'The calls that were not fully read, and violate all the same. No rate has them.' })
  violatedNotFullyRead!: number;
  @Field(() => Int, {
    description: 'The calls with a review that awaits approval. They count as if it were not there.',
  })
  underReview!: number;
}

@ObjectType('ControlRate', { description: 'How many calls violated one control.' })
class ControlRateType extends ViolationRateType {
  @Field({ description: 'The control, such as IDG-01.' }) control!: string;
  @Field(() => String, { nullable: true, description: 'A reason to doubt its rate.' }) caveat!: string | null;
}

@ObjectType('CallRates', {
  description: 'How many of the calls that began in a period violated any control, and each.',
})
class CallRatesType extends ViolationRateType {
  @Field(() => String, { nullable: true, description: 'The day, the Monday or the month, if grouped by.' })
  period!: string | null;
  @Field(() => String, { nullable: true, description: 'The actor, if grouped by and known.' }) actor!: string | null;
  @Field(() => Int, { description: 'The calls that were read in full. Every rate is a share of these.' })
  judged!: number;
  @Field(() => Int, { description: 'The calls whose coverage is PARTIAL or NONE.' }) notFullyRead!: number;
  @Field(() => Int, { description: 'The calls that have only invalid records.' }) rejected!: number;
  @Field(() => Int, { description: 'The calls that are retracted or superseded.' }) withdrawn!: number;
  @Field(() => Int, { description: 'The judged calls with a review that counts and that nobody approved.' })
  reviewedWithoutApproval!: number;
  @Field(() => [ControlRateType], { description: 'The five controls, then any that another system reported.' })
  controls!: ControlRateType[];
}

@ArgsType()
class RatesArgs extends PageArgs {
  @Field(() => String, { nullable: true, description: 'The first UTC day or month, such as 2026-05-01.' })
  from?: string | null;
  @Field(() => String, { nullable: true, description: 'The last UTC day or month, which is included.' })
  to?: string | null;
  @Field(() => PeriodEnum, { nullable: true, description: 'Gives a group for each such period.' })
  period?: RatePeriod | null;
  @Field(() => Boolean, { nullable: true, description: 'Gives a group for each actor. A call with two is in both.' })
  byActor?: boolean | null;
  @Field(() => String, { nullable: true, description: "Only this actor's calls, and its own violations in them." })
  actor?: string | null;
}

const part = nameSchema.or(z.literal(''));
const ratesOrder = {
  name: 'call rates',
  key: z.tuple([part, part]),
  keyOf: ({ period, actor }: CallRatesAnswer): RatesKey => [period ?? '', actor ?? ''],
};

const CallRatesConnection = connectionOf('CallRates', CallRatesType);

@Resolver(() => CallRatesType)
export class RatesResolver {
  constructor(
    private readonly store: MonitoringStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => CallRatesConnection, {
    description: 'Rates of violation that count calls, in order of period and actor. A group with no call is absent.',
  })
  callRates(@Args() args: RatesArgs): Promise<Page<CallRatesAnswer>> {
    return this.pager.page(args, ratesOrder, (after, wanted) => this.store.rates(args, after, wanted));
  }
}
