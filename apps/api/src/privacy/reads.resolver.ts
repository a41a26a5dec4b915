import { Args, ArgsType, Field, ID, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import type { SessionAnswer } from '#lib/domain/answers';
import { exactTimeSchema, ProbativeError } from '#lib/domain/events';
import type { SpeechRead } from '#lib/domain/policy';
import { requireScope, type Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { Projector } from '#lib/read/projections';
import { PrivacyStore } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ListArgs, Pager, type Page } from '../graphql/pages.js';
import { SessionType } from '../sessions/session.types.js';
import { SpeechReadConnection } from './privacy.types.js';

const readOrder = {
  name: 'reads',
  key: z.tuple([exactTimeSchema, z.guid()]),
  keyOf: ({ at, eventId }: SpeechRead): [string, string] => [at, eventId],
};

const READS = 'The answers that gave its speech, oldest first. Needs the scope admin.';

@ArgsType()
class ReadsArgs extends ListArgs {
  @Field(() => ID, { description: "The session's id." }) sessionId!: string;
}

@Resolver(() => SessionType)
export class ReadsResolver {
  constructor(
    private readonly store: PrivacyStore,
    private readonly pager: Pager,
    private readonly projector: Projector,
  ) {}

  @Needs('admin')
  @Query(() => SpeechReadConnection, { name: 'reads', description: `Of one session. ${READS}` })
  async ofId(@Args() args: ReadsArgs, @Load() load: Loaders): Promise<Page<SpeechRead>> {
    // An empty list for a mistyped id would say that nobody has read the call.
    if (await load.session.load(args.sessionId)) return this.page(args.sessionId, args);
    throw new ProbativeError('NOT_FOUND', `There is no session "${args.sessionId}".`);
  }

  @ResolveField(() => SpeechReadConnection, { nullable: true, description: READS })
  reads(
    @Parent() { id }: SessionAnswer,
    @Args() args: ListArgs,
    @Caller() caller: Principal,
  ): Promise<Page<SpeechRead>> {
    requireScope(caller, 'admin');
    return this.page(id, args);
  }

  private async page(id: string, args: ListArgs): Promise<Page<SpeechRead>> {
    // Other queries do not wait for the latest reads.
    await this.projector.caughtUp();
    return this.pager.list(
      args,
      readOrder,
      (seek) => this.store.reads(id, seek),
      () => this.store.countReads(id),
    );
  }
}
