import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import type { Erasure } from '#lib/domain/events';
import type { Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { Ledger } from '#lib/write/ledger';
import { Eraser, listErasures, type ErasurePlan } from '#lib/write/privacy';
import { Load, type Loaders } from '../graphql/loaders.js';
import { PageArgs, Pager, type Page } from '../graphql/pages.js';
import { EraseArgs, ErasureConnection, ErasurePlanType, ErasureType } from './privacy.types.js';

const erasureOrder = {
  name: 'erasures',
  key: z.tuple([z.int32(), z.int()]),
  keyOf: ({ shard, position }: Erasure): [number, number] => [shard, position],
};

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
  @Query(() => ErasureConnection, { description: "Every erasure, each shard's in order." })
  erasures(@Args() args: PageArgs): Promise<Page<Erasure>> {
    return this.pager.page(args, erasureOrder, (after, wanted) => listErasures(this.ledger, after, wanted));
  }

  @ResolveField(() => Boolean, {
    description: 'True once the master key has been rotated since. Until then, a backup and that key could undo it.',
  })
  async final(@Parent() erasure: Erasure, @Load() load: Loaders): Promise<boolean> {
    return (await load.finality())(erasure);
  }
}
