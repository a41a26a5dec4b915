import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { erasureOf, type Erasure } from '#lib/domain/events';
import type { Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { Ledger } from '#lib/write/ledger';
import { Eraser, type ErasurePlan } from '#lib/write/privacy';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ListArgs, Pager, withNodes, type Page } from '../graphql/pages.js';
import { newestEvents } from '../ledger/notable-events.js';
import { EraseArgs, ErasureConnection, ErasurePlanType, ErasureType } from './privacy.types.js';

@Resolver(() => ErasureType)
export class ErasuresResolver {
  constructor(
    private readonly eraser: Eraser,
    private readonly ledger: Ledger,
    private readonly pager: Pager,
  ) {}

  @Needs('erase')
  @Mutation(() => ErasurePlanType, {
    description: 'Destroys speech for good, and changes no figure. Repeating it stores nothing. Needs the scope erase.',
  })
  erase(@Args() args: EraseArgs, @Caller() caller: Principal): Promise<ErasurePlan> {
    return this.eraser.erase(args, caller.name);
  }

  @Needs('read')
  @Query(() => ErasureConnection, { description: 'Every erasure, newest first.' })
  async erasures(@Args() args: ListArgs): Promise<Page<Erasure>> {
    const page = await newestEvents(this.pager, this.ledger, 'erasures', args);
    return withNodes(
      page,
      page.nodes.flatMap((event) => erasureOf(event) ?? []),
    );
  }

  @ResolveField(() => Boolean, {
    description: 'True once the master key has been rotated since. Until then, a backup and that key could undo it.',
  })
  async final(@Parent() erasure: Erasure, @Load() load: Loaders): Promise<boolean> {
    return (await load.finality())(erasure);
  }
}
