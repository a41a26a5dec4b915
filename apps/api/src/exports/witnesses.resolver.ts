import { Args, ArgsType, Field, ID, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Notary, SignedHistory } from '#lib/deliver/exports';
import { Witnesses, type WitnessStatus } from '#lib/deliver/witness';
import type { Restore } from '#lib/domain/events';
import { checkpointText } from '#lib/domain/proofs';
import type { Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { Long } from '../graphql/scalars.js';
import { CheckpointType } from './proof.types.js';

@ObjectType('Witness', { description: "Someone else's server, which cosigns checkpoints that extend each other." })
class WitnessType implements WitnessStatus {
  @Field({ description: 'The name in its key.' }) name!: string;
  @Field({ description: 'Its verifier key. An auditor should get it by another way.' }) verifierKey!: string;
  @Field(() => String, { nullable: true, description: 'By its own clock. Null if it never has, under this origin.' })
  lastCosignedAt!: string | null;
  @Field(() => Long, { description: 'How many events it has not cosigned. Records of cosignatures do not count.' })
  eventsBehind!: number;
  @Field(() => String, { nullable: true, description: 'When the oldest of those was received.' })
  behindSince!: string | null;
  @Field(() => String, { nullable: true, description: "Why this server's last request to it failed, if it did." })
  error!: string | null;
}

@ObjectType('LostHead', { description: 'A signed tree head that a restored database did not extend.' })
class LostHeadType {
  @Field(() => Int, { description: 'The shard.' }) shard!: number;
  @Field(() => Long, { description: 'How many events were signed.' }) size!: number;
  @Field({ description: 'Their root hash, in base64.' }) root!: string;
  @Field(() => Long, { description: 'How many events the shard had when the ledger went on.' }) kept!: number;
}

@ObjectType('Restore', { description: 'A loss of signed events, after which the ledger went on under a new origin.' })
export class RestoreType implements Restore {
  @Field(() => ID, { description: "Its event's id." }) eventId!: string;
  @Field({ description: 'When it was recorded.' }) at!: string;
  @Field({ description: 'The credential that recorded it.' }) submitter!: string;
  @Field({ description: 'The origin that it ended.' }) from!: string;
  @Field({ description: 'The origin that it began.' }) origin!: string;
  @Field({ description: 'What happened.' }) reason!: string;
  @Field(() => [LostHeadType], { description: 'Empty if the server did not know what was lost.' })
  lost!: LostHeadType[];
}

@ArgsType()
class ResumeArgs {
  @Field({ description: 'A name that this ledger has never had.' }) origin!: string;
  @Field({ description: 'What happened. Every auditor is shown it.' }) reason!: string;
  @Field({ defaultValue: false, description: 'Go on although this server knows of no loss.' }) force!: boolean;
}

@Resolver(() => WitnessType)
export class WitnessesResolver {
  constructor(
    private readonly all: Witnesses,
    private readonly notary: Notary,
    private readonly signed: SignedHistory,
  ) {}

  @Needs('read')
  @Query(() => [WitnessType], { description: 'How far behind each witness in PROBATIVE_WITNESSES is.' })
  witnesses(): Promise<WitnessStatus[]> {
    return this.all.statuses();
  }

  @Needs('read')
  @Mutation(() => [CheckpointType], {
    description:
      'Signs each shard, and has the witnesses cosign it now. The notes have the cosignatures that came in time. Needs the scope read.',
  })
  async witnessCheckpoints(): Promise<CheckpointType[]> {
    const checkpoints = await this.notary.checkpoints();
    const cosigned = await this.all.cosignAll(checkpoints.map(({ size }) => size));
    return checkpoints.map((checkpoint) => {
      const lines = cosigned
        .filter((each) => checkpointText(each) === checkpointText(checkpoint))
        .map(({ line }) => line);
      return { ...checkpoint, root: checkpoint.root.toString('base64'), note: checkpoint.note + lines.join('') };
    });
  }

  @Needs('admin')
  @Mutation(() => RestoreType, {
    description: 'Records that signed events were lost, and goes on under a new origin. Needs the scope admin.',
  })
  resumeLedger(@Args() args: ResumeArgs, @Caller() caller: Principal): Promise<Restore> {
    return this.signed.resume(args, caller.name);
  }
}
