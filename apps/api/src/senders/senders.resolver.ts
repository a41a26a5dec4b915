import { Args, ArgsType, Field, ID, Int, ObjectType, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { isName } from '#lib/domain/events';
import { missingCountOf, type NumberRange, type Sender } from '#lib/domain/senders';
import { Needs } from '#lib/platform/http';
import { readGaps, readReused, readSenders } from '#lib/read/projections';
import { Ledger } from '#lib/write/ledger';
import { FIRST, Pager } from '../graphql/pages.js';
import { Long } from '../graphql/scalars.js';

@ObjectType('NumberRange', { description: "Some of a sender's numbers, one after another." })
class NumberRangeType implements NumberRange {
  @Field(() => Long, { description: 'The first.' }) from!: number;
  @Field(() => Long, { description: 'The last.' }) to!: number;
}

@ObjectType('Sender', { description: 'A program that numbers its records, so that a lost one shows.' })
class SenderType {
  @Field(() => ID, { description: 'The name that it gives itself.' }) id!: string;
  @Field(() => Long, { description: 'How many different numbers have arrived.' }) received!: number;
  @Field(() => Long, {
    nullable: true,
    description: 'The most that it says it has sent. With none, records lost after its highest number cannot show.',
  })
  declaredUpTo!: number | null;
  @Field(() => Long, { description: 'How many numbers were used for two different records.' }) reusedCount!: number;
  @Field(() => String, { nullable: true, description: 'When a number or a declaration last arrived.' })
  lastReceivedAt!: string | null;
}

@ArgsType()
class SendersArgs {
  @Field(() => ID, { nullable: true, description: 'Only this one.' }) id?: string | null;
  @Field(() => Int, FIRST) first?: number | null;
  @Field(() => ID, { nullable: true, description: 'Only those whose id comes after this.' }) after?: string | null;
  @Field({ defaultValue: false, description: 'Put those with the most missing first.' }) troubledFirst!: boolean;
}

@ArgsType()
class NumbersArgs {
  @Field(() => Int, FIRST) first?: number | null;
  @Field(() => Long, { nullable: true, description: 'The last number of the page before.' }) after?: number | null;
}

@Resolver(() => SenderType)
export class SendersResolver {
  constructor(
    private readonly ledger: Ledger,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => [SenderType], { description: 'The senders that number their records, by id.' })
  async senders(@Args() args: SendersArgs): Promise<Sender[]> {
    const { id, after, troubledFirst } = args;
    return [id, after].every((name) => name == null || isName(name))
      ? readSenders(this.ledger.db, { id, after, troubledFirst, limit: this.pager.size(args) })
      : [];
  }

  @ResolveField(() => Long, { description: 'How many numbers, up to the highest that is known, have not arrived.' })
  missingCount(@Parent() sender: Sender): number {
    return missingCountOf(sender);
  }

  @ResolveField(() => [NumberRangeType], { description: 'Its gaps, lowest first. `missingCount` covers all.' })
  async missing(@Parent() sender: Sender, @Args() args: NumbersArgs): Promise<NumberRange[]> {
    const limit = this.pager.size({ first: args.first });
    return missingCountOf(sender) > 0 ? readGaps(this.ledger.db, sender.id, args.after ?? 0, limit) : [];
  }

  @ResolveField(() => [Long], { description: 'The numbers that it used for two different records, lowest first.' })
  async reused(@Parent() sender: Sender, @Args() args: NumbersArgs): Promise<number[]> {
    const limit = this.pager.size({ first: args.first });
    return sender.reusedCount > 0 ? readReused(this.ledger.db, sender.id, args.after ?? 0, limit) : [];
  }
}
