import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import type { ConsistencyProof, InclusionProof, LedgerCheck, PublicKey } from '#lib/deliver/exports';
import { Long } from '../graphql/scalars.js';

@ObjectType('SigningKey', { description: 'A public key that checkpoints and exports are, or were, signed with.' })
export class SigningKeyType implements PublicKey {
  @Field({ description: 'As a signed-note verifier key.' }) verifierKey!: string;
  @Field(() => [String], { description: "The same under each shard's own name, as some witnesses need it." })
  shardKeys!: string[];
  @Field({ description: 'As PEM.' }) pem!: string;
  @Field({ description: 'False once a rotation has replaced it, or a restore its origin.' }) current!: boolean;
}

@ObjectType('Checkpoint', { description: "A shard's signed tree head." })
export class CheckpointType {
  @Field(() => Int, { description: 'The shard.' }) shard!: number;
  @Field(() => Long, { description: 'How many events it covers.' }) size!: number;
  @Field({ description: 'The root hash, in base64.' }) root!: string;
  @Field({ description: 'The checkpoint as a signed note. Keep it, to hold the ledger to it later.' }) note!: string;
}

@ObjectType('InclusionProof', { description: "An RFC 6962 proof that an event is in its shard's tree." })
export class InclusionProofType implements InclusionProof {
  @Field(() => Int, { description: 'The shard.' }) shard!: number;
  @Field(() => Long, { description: "The event's place in it." }) position!: number;
  @Field(() => Long, { description: 'The size of the tree that it leads to.' }) treeSize!: number;
  @Field({ description: 'The leaf as canonical JSON: the bytes that are hashed.' }) leaf!: string;
  @Field({ description: "The leaf's hash, in base64." }) leafHash!: string;
  @Field(() => [String], { description: 'The proof, leaf first, in base64.' }) hashes!: string[];
}

@ObjectType('ConsistencyProof', { description: "An RFC 6962 proof that a shard's tree extends an earlier one." })
export class ConsistencyProofType implements ConsistencyProof {
  @Field(() => Int, { description: 'The shard.' }) shard!: number;
  @Field(() => Long, { description: 'The earlier size.' }) oldSize!: number;
  @Field(() => Long, { description: 'The later size.' }) newSize!: number;
  @Field(() => [String], { description: 'The proof, in base64.' }) hashes!: string[];
}

@ObjectType('LedgerFault', { description: 'The first thing that a check of the ledger found wrong.' })
class LedgerFaultType {
  @Field({ description: 'Stable, such as HISTORY_REWRITTEN.' }) code!: string;
  @Field({ description: 'What is wrong, and where.' }) message!: string;
}

@ObjectType('LedgerCheck', { description: 'The result of hashing every event again.' })
export class LedgerCheckType implements Omit<LedgerCheck, 'fault'> {
  @Field({ description: "The ledger's origin." }) origin!: string;
  @Field(() => Int, { description: 'Its number of shards.' }) shards!: number;
  @Field(() => Long, { description: 'Its number of events.' }) events!: number;
  @Field(() => Int, { description: 'How many pinned checkpoints it was held to.' }) pinned!: number;
  @Field(() => LedgerFaultType, { nullable: true, description: 'Null when it is sound.' })
  fault!: LedgerFaultType | null;
}

@ArgsType()
export class TreeSizeArgs {
  @Field(() => Long, {
    nullable: true,
    description: "The size of the tree to prove against, such as a checkpoint's. The present size unless given.",
  })
  treeSize?: number | null;
}

@ArgsType()
export class ConsistencyArgs {
  @Field(() => Int, { description: 'The shard.' }) shard!: number;
  @Field(() => Long, { description: 'The earlier size.' }) oldSize!: number;
  @Field(() => Long, {
    nullable: true,
    description: "The later size, such as a checkpoint's. The present size unless given.",
  })
  newSize?: number | null;
}

@ArgsType()
export class SinceArgs {
  @Field(() => String, {
    nullable: true,
    description: 'Checkpoints that were pinned earlier, as `probative checkpoint` prints them.',
  })
  since?: string | null;
}
