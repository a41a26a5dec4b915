import { Field, Int, Mutation, ObjectType, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { sum } from 'es-toolkit';
import { Needs } from '#lib/platform/http';
import { HaltingLog } from '#lib/deliver/exports';
import { formatCursor } from '#lib/domain/events';
import { Projector } from '#lib/read/projections';
import { Ledger } from '#lib/write/ledger';
import { RestoreType } from '../exports/witnesses.resolver.js';
import { Long } from '../graphql/scalars.js';

@ObjectType('Shard', { description: 'A part of the ledger, with an RFC 6962 Merkle tree of its own.' })
class ShardType {
  @Field(() => Int, { description: 'Its number, from 0.' }) shard!: number;
  @Field(() => Long, { description: 'How many events it holds.' }) size!: number;
  @Field({ description: 'The root hash of its tree at that size, in base64.' }) root!: string;
}

@ObjectType('Ledger', { description: 'The ledger at one moment.' })
class LedgerType {
  @Field({ description: 'The name that it signs under.' }) origin!: string;
  @Field({ description: 'Pass it to `events(after:)` to get only what comes later.' }) cursor!: string;
  @Field(() => [RestoreType], { description: 'Each time that it lost signed events, oldest first.' })
  restores!: RestoreType[];
  @Field(() => [ShardType], { description: 'Every shard, in order.' }) shards!: ShardType[];
}

@ObjectType('Lag', {
  description: 'Events that are durable in Kafka and not yet recorded. Answers do not include them.',
})
class LagType {
  @Field(() => Long, { description: 'In all shards. Always 0 without Kafka.' }) events!: number;
  @Field(() => [Long], { description: 'In each shard, in order.' }) byShard!: number[];
}

@ObjectType('Rebuild', { description: 'What a rebuild did.' })
class RebuildType {
  @Field(() => [String], { description: 'The read models that were built again.' }) projections!: string[];
  @Field(() => Long, { description: 'How many events were read.' }) events!: number;
}

@Resolver(() => LedgerType)
export class LedgerResolver {
  constructor(
    private readonly ledger: Ledger,
    private readonly projector: Projector,
    private readonly log: HaltingLog,
  ) {}

  @ResolveField(() => String, { nullable: true, description: 'Why it takes no writes, if it has lost signed events.' })
  async halted(): Promise<string | null> {
    return (await this.log.halted())?.message ?? null;
  }

  @ResolveField(() => LagType, {
    nullable: true,
    description: 'How far the projectors are behind. Null, with an error, when Kafka cannot be reached.',
  })
  async lag(): Promise<LagType> {
    const byShard = await this.log.lag();
    return { events: sum(byShard), byShard };
  }

  @Needs('read')
  @Query(() => LedgerType, { name: 'ledger', description: "The ledger's origin, size and roots." })
  async state(): Promise<LedgerType> {
    const { origin, restores } = await this.ledger.lineage();
    const roots = await this.ledger.roots();
    return {
      origin,
      restores,
      cursor: formatCursor(
        roots.map(({ size }) => size),
        roots.map(({ root }) => root),
      ),
      shards: roots.map(({ shard, size, root }) => ({ shard, size, root: root.toString('base64') })),
    };
  }

  @Needs('admin')
  @Mutation(() => RebuildType, {
    description:
      'Builds every read model again from the ledger. Writes and queries go on meanwhile. Needs the scope admin.',
  })
  rebuildReadModels(): Promise<RebuildType> {
    return this.projector.rebuild();
  }
}
