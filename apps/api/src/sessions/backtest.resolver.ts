import { Args, ArgsType, Field, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Caller, checked, Needs } from '#lib/platform/http';
import { requireScope, type Principal } from '#lib/platform/access';
import { ProbativeError, sessionStream } from '#lib/domain/events';
import type { BacktestAnswer } from '#lib/domain/answers';
import { namedPolicy, policySchema, type NamedPolicy } from '#lib/domain/policy';
import { PolicyStore, SessionStore, type SessionFilter } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { idOrder, Pager } from '../graphql/pages.js';
import { Json, Long } from '../graphql/scalars.js';
import { BacktestType } from './backtest.types.js';
import { SessionsArgs } from './session.args.js';

@ArgsType()
class BacktestArgs extends SessionsArgs {
  @Field(() => String, { nullable: true, description: 'The name of a registered policy.' }) candidate?: string | null;
  @Field(() => Json, {
    nullable: true,
    description: 'In place of `candidate`: a policy document, which is not registered by this.',
  })
  draft?: unknown;
}

type BacktestPage = BacktestType & BacktestAnswer & { filter: SessionFilter };

@Resolver(() => BacktestType)
export class BacktestResolver {
  constructor(
    private readonly sessions: SessionStore,
    private readonly policies: PolicyStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => BacktestType, {
    description:
      'Which stored decisions a candidate policy would change, a page of sessions at a time. Needs the scopes read and text.',
  })
  async backtest(
    @Args() args: BacktestArgs,
    @Caller() caller: Principal,
    @Load() load: Loaders,
  ): Promise<BacktestPage> {
    // A policy's phrases are the asker's to choose, so what it changes would spell out speech word by word.
    requireScope(caller, 'text');
    const candidate = await this.candidateOf(args);
    const filter = args.filter ?? {};
    const { nodes, pageInfo } = await this.pager.page(args, idOrder('sessions'), (after, wanted) =>
      this.sessions.list(filter, after, wanted),
    );
    const ids = nodes.map(({ id }) => id);
    load.reading.add(nodes.flatMap(({ id, erasure }) => (erasure ? [] : { stream: sessionStream(id) })));
    return { ...(await this.sessions.backtest(ids, candidate)), pageInfo, filter };
  }

  @ResolveField(() => Long, {
    description: 'The sessions that match the filter now, on all pages. Ask once, to show progress.',
  })
  totalSessions(@Parent() { filter }: BacktestPage): Promise<number> {
    return this.sessions.count(filter);
  }

  private async candidateOf({ candidate, draft }: BacktestArgs): Promise<NamedPolicy> {
    if ((candidate == null) === (draft == null))
      throw new ProbativeError('BAD_INPUT', 'Give one of `candidate` and `draft`.');
    return candidate == null ? namedPolicy(checked(policySchema, draft, 'draft')) : this.policies.named(candidate);
  }
}
