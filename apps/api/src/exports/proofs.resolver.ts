import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '#lib/platform/http';
import type { LedgerEvent } from '#lib/domain/events';
import { checkLedger, Notary, SignedHistory } from '#lib/deliver/exports';
import { Ledger } from '#lib/write/ledger';
import { EventType } from '../ledger/event.types.js';
import { readPins } from './pins.js';
import {
  CheckpointType,
  ConsistencyArgs,
  ConsistencyProofType,
  InclusionProofType,
  LedgerCheckType,
  SigningKeyType,
  SinceArgs,
  TreeSizeArgs,
} from './proof.types.js';

@Resolver(() => EventType)
export class ProofsResolver {
  constructor(
    private readonly notary: Notary,
    private readonly ledger: Ledger,
    private readonly signed: SignedHistory,
  ) {}

  @Needs('read')
  @Query(() => [SigningKeyType], {
    description: 'The public keys, the current one first. An auditor should get them by another way too.',
  })
  signingKeys(): Promise<SigningKeyType[]> {
    return this.notary.publicKeys();
  }

  @Needs('read')
  @Query(() => [CheckpointType], { description: 'A signed tree head for each shard, all of one moment.' })
  async checkpoints(): Promise<CheckpointType[]> {
    return (await this.notary.checkpoints()).map((checkpoint) => ({
      ...checkpoint,
      root: checkpoint.root.toString('base64'),
    }));
  }

  @Needs('read')
  @Query(() => ConsistencyProofType, { description: "Proves that a shard's tree extends the tree of an earlier size." })
  consistencyProof(@Args() { shard, oldSize, newSize }: ConsistencyArgs): Promise<ConsistencyProofType> {
    return this.notary.consistencyProof(shard, oldSize, newSize);
  }

  @ResolveField(() => InclusionProofType, { description: "Proves that it is in its shard's tree." })
  inclusionProof(@Parent() event: LedgerEvent, @Args() { treeSize }: TreeSizeArgs): Promise<InclusionProofType> {
    return this.notary.inclusionProof(event, treeSize);
  }

  @Needs('admin')
  @Mutation(() => LedgerCheckType, {
    description:
      'Reads the whole ledger, and checks it against its trees and any pinned checkpoints. It changes nothing. Needs the scope admin.',
  })
  verifyLedger(@Args() { since }: SinceArgs): Promise<LedgerCheckType> {
    return checkLedger(this.ledger, this.signed, readPins(since));
  }
}
