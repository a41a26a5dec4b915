import { Args, ArgsType, Field, ID, IntersectionType, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { Needs } from '#lib/platform/http';
import { compareText, nameSchema } from '#lib/domain/events';
import {
  compareRanks,
  funnelOf,
  rankOf,
  RULES,
  type Finding,
  type FindingRank,
  type Funnel,
  type Occurrence,
} from '#lib/domain/findings';
import { FindingStore, occurrenceKey, type OccurrenceKey } from '#lib/read/queries';
import { seekIn } from '#lib/write/ledger';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ListArgs, Pager, type Ordering, type Page } from '../graphql/pages.js';
import { FindingConnection, FindingFilterArgs, FindingType, OccurrenceConnection } from './finding.types.js';
import { FunnelType } from './funnel.types.js';

@ArgsType()
class FindingsArgs extends IntersectionType(FindingFilterArgs, ListArgs) {
  @Field(() => Boolean, { nullable: true, description: 'Order them by their latest occurrence, newest first.' })
  newestFirst?: boolean | null;
}

const findingOrder: Ordering<Finding, FindingRank> = {
  name: 'findings',
  key: z.tuple([z.int(), z.int(), z.int(), z.string(), z.string()]),
  keyOf: rankOf,
};

type Recency = [at: string, rank: FindingRank];

const newestOrder: Ordering<Finding, Recency> = {
  name: 'newest findings',
  key: z.tuple([z.string(), findingOrder.key]),
  keyOf: (finding) => [finding.latest.at ?? '', rankOf(finding)],
};

function byRecency(finding: Finding, [at, rank]: Recency): number {
  return compareText(at, finding.latest.at ?? '') || compareRanks(rankOf(finding), rank);
}

const occurrenceOrder: Ordering<Occurrence, OccurrenceKey> = {
  name: 'occurrences',
  key: z.tuple([nameSchema.or(z.literal('')), nameSchema]),
  keyOf: occurrenceKey,
};

@Resolver(() => FindingType)
export class FindingsResolver {
  constructor(
    private readonly store: FindingStore,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => FindingConnection, {
    description: 'Distinct problems: those not resolved first, the gravest at the top.',
  })
  async findings(@Args() args: FindingsArgs, @Load() load: Loaders): Promise<Page<Finding>> {
    const all = await load.findings.load(args);
    const count = (): number => all.length;
    if (!args.newestFirst)
      return this.pager.list(
        args,
        findingOrder,
        (seek) => seekIn(all, (each, key) => compareRanks(rankOf(each), key), seek),
        count,
      );
    const newest = all.toSorted((a, b) => byRecency(a, newestOrder.keyOf(b)));
    return this.pager.list(args, newestOrder, (seek) => seekIn(newest, byRecency, seek), count);
  }

  @Needs('read')
  @Query(() => FindingType, { nullable: true, description: 'One finding. Null if no evidence that counts shows it.' })
  async finding(
    @Args('fingerprint', { type: () => ID, description: 'Its fingerprint.' }) fingerprint: string,
  ): Promise<Finding | null> {
    return (await this.store.named([fingerprint]))[0] ?? null;
  }

  @Needs('read')
  @Query(() => FunnelType, { name: 'findingFunnel', description: 'Counts findings by class, severity and status.' })
  async funnel(@Args() filter: FindingFilterArgs, @Load() load: Loaders): Promise<Funnel> {
    return funnelOf(await load.findings.load(filter));
  }

  @ResolveField({ description: 'What its rule means.' })
  meaning(@Parent() { rule }: Finding): string {
    return RULES[rule].meaning;
  }

  @ResolveField(() => OccurrenceConnection, { description: 'Where it shows, newest first.' })
  occurrences(@Parent() finding: Finding, @Args() args: ListArgs): Promise<Page<Occurrence>> {
    return this.pager.list(
      args,
      occurrenceOrder,
      (seek) => this.store.occurrences(finding, seek),
      () => finding.occurrenceCount,
    );
  }
}
