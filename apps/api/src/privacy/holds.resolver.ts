import { Args, ArgsType, Field, ID, Mutation, Query, Resolver } from '@nestjs/graphql';
import { ProbativeError } from '#lib/domain/events';
import { CALL_STANDINGS, type CallStanding, type Hold } from '#lib/domain/policy';
import type { Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { SessionStore } from '#lib/read/queries';
import { Holds } from '#lib/write/privacy';
import { matches } from '../graphql/filters.js';
import { ListArgs, Pager, type Page } from '../graphql/pages.js';
import { HoldArgs, HoldConnection, HoldType } from './privacy.types.js';

@ArgsType()
class HoldsArgs extends ListArgs {
  @Field(() => Boolean, { nullable: true, description: 'Only those that stand (true), or are released (false).' })
  standing?: boolean | null;
}

@Resolver(() => HoldType)
export class HoldsResolver {
  constructor(
    private readonly store: Holds,
    private readonly sessions: SessionStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => HoldConnection, { description: 'Every hold, oldest first, released ones too.' })
  async holds(@Args() args: HoldsArgs): Promise<Page<Hold>> {
    const holds = (await this.store.list()).filter(({ releasedAt }) => matches(args.standing, releasedAt === null));
    return this.pager.places(args, 'holds', holds.length, (from, to) => holds.slice(from, to));
  }

  @Needs('erase')
  @Mutation(() => HoldType, {
    description: "Keeps sessions from being erased: a subject's or an actor's later ones too. Needs the scope erase.",
  })
  async placeHold(@Args() args: HoldArgs, @Caller() caller: Principal): Promise<Hold> {
    const { actor } = args;
    // A mistyped actor would give a hold that protects nothing.
    if (actor != null && !(await this.hasCalls(actor)))
      throw new ProbativeError('NOT_FOUND', `No call has the actor "${actor}".`);
    return this.store.place(args, caller.name);
  }

  @Needs('erase')
  @Mutation(() => HoldType, { description: 'Ends a hold. Needs the scope erase.' })
  releaseHold(
    @Args('id', { type: () => ID, description: "The hold's id." }) id: string,
    @Caller() caller: Principal,
  ): Promise<Hold> {
    return this.store.release(id, caller.name);
  }

  private async hasCalls(actor: string): Promise<boolean> {
    const standings = Object.keys(CALL_STANDINGS) as CallStanding[];
    const found = await Promise.all(standings.map((standing) => this.sessions.list({ actor, standing }, null, 1)));
    return found.flat().length > 0;
  }
}
