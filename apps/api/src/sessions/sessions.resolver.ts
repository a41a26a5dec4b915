import { Args, ID, Int, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '#lib/platform/http';
import type { SessionAnswer, SessionTurnAnswer, ViolationAnswer } from '#lib/domain/answers';
import { clamp } from 'es-toolkit';
import { z } from 'zod';
import { exactTimeSchema, nameSchema, sessionStream, type LedgerEvent } from '#lib/domain/events';
import type { ProjectionFailure } from '#lib/write/ledger';
import { SessionStore, type SessionFilter } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { idOrder, ListArgs, PageArgs, Pager, type Page } from '../graphql/pages.js';
import { withEvents } from '../ledger/cites.js';
import { EventConnection, FailureType } from '../ledger/event.types.js';
import { OrderedSessionsArgs, SessionFilterInput, SessionTurnsArgs } from './session.args.js';
import { SessionConnection, SessionTurnConnection, SessionType, ViolationType } from './session.types.js';

const newestOrder = {
  name: 'newest sessions',
  key: z.tuple([exactTimeSchema, nameSchema]),
  keyOf: ({ beganAt, id }: SessionAnswer): [string, string] => [beganAt, id],
};

@Resolver(() => SessionType)
export class SessionsResolver {
  constructor(
    private readonly store: SessionStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => SessionType, { nullable: true, description: 'One session, or null if no event names it.' })
  session(
    @Args('id', { type: () => ID, description: "The session's id." }) id: string,
    @Load() load: Loaders,
  ): Promise<SessionAnswer | null> {
    return load.session.load(id);
  }

  @Needs('read')
  @Query(() => SessionConnection, { description: 'Sessions, by id or newest first.' })
  sessions(@Args() args: OrderedSessionsArgs): Promise<Page<SessionAnswer>> {
    const filter = args.filter ?? {};
    const count = (): Promise<number> => this.store.count(filter);
    return args.order === 'NEWEST'
      ? this.pager.list(args, newestOrder, (seek) => this.store.newest(filter, seek), count)
      : this.pager.list(
          args,
          idOrder('sessions'),
          ({ after, limit, reverse }) => this.store.list(filter, after, limit, reverse),
          count,
        );
  }

  @Needs('read')
  @Query(() => Int, { description: 'How many sessions match a filter.' })
  sessionCount(
    @Args('filter', { type: () => SessionFilterInput, nullable: true, description: 'Which. All, unless given.' })
    filter?: SessionFilter | null,
  ): Promise<number> {
    return this.store.count(filter ?? {});
  }

  @ResolveField(() => SessionTurnConnection, {
    description: "Its turns: recorded ones in order of time, then Probative's own as they were decided.",
  })
  turns(
    @Parent() { id, turnCount }: SessionAnswer,
    @Args() args: SessionTurnsArgs,
    @Load() load: Loaders,
  ): Promise<Page<SessionTurnAnswer>> {
    const skipped = clamp((args.from ?? 1) - 1, 0, turnCount);
    return this.pager.places(args, 'session turns', turnCount - skipped, (from, to) =>
      load.sessionTurns.load({ sessionId: id, from: skipped + from, to: skipped + to }),
    );
  }

  @ResolveField(() => SessionTurnConnection, { description: 'Those of its turns that have a violation, as decided.' })
  async violatingTurns(
    @Parent() { id, turnCount }: SessionAnswer,
    @Args() args: ListArgs,
    @Load() load: Loaders,
  ): Promise<Page<SessionTurnAnswer>> {
    const turns = await load.violatingTurns.load({ sessionId: id, from: 0, to: turnCount });
    return this.pager.places(args, 'violating turns', turns.length, (from, to) => turns.slice(from, to));
  }

  @ResolveField(() => [ViolationType], { description: 'All that was violated, in the order of turns.' })
  async violations(@Parent() { id, turnCount }: SessionAnswer, @Load() load: Loaders): Promise<ViolationAnswer[]> {
    const turns = await load.violatingTurns.load({ sessionId: id, from: 0, to: turnCount });
    return turns.flatMap(({ violations }) => violations);
  }

  @ResolveField(() => EventConnection, { description: 'Its whole stream, in order of arrival.' })
  events(
    @Parent() { id, eventCount }: SessionAnswer,
    @Args() args: PageArgs,
    @Load() load: Loaders,
  ): Promise<Page<LedgerEvent>> {
    return this.pager.range(args, 'session events', (from, to) =>
      load.sessionEvents.load({ sessionId: id, from, to: Math.min(to, eventCount) }),
    );
  }

  @ResolveField(() => EventConnection, { description: 'The invalid records that name it, in order of arrival.' })
  async rejections(
    @Parent() { rejectionIds }: SessionAnswer,
    @Args() args: PageArgs,
    @Load() load: Loaders,
  ): Promise<Page<LedgerEvent | null>> {
    return withEvents(await this.pager.slice(args, 'session rejections', rejectionIds), load);
  }

  @ResolveField(() => EventConnection, {
    description: 'Its records whose place was taken by other content, in order of arrival.',
  })
  async conflicts(
    @Parent() { conflictIds }: SessionAnswer,
    @Args() args: PageArgs,
    @Load() load: Loaders,
  ): Promise<Page<LedgerEvent | null>> {
    return withEvents(await this.pager.slice(args, 'session conflicts', conflictIds), load);
  }

  @ResolveField(() => [FailureType], {
    description: 'Events that its answers, listings and distributions may lack until the read models are rebuilt.',
  })
  projectionFailures(@Parent() { id }: SessionAnswer, @Load() load: Loaders): Promise<ProjectionFailure[]> {
    return load.failures.load(sessionStream(id));
  }
}
