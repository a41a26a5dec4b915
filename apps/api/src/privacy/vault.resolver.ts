import { Optional } from '@nestjs/common';
import { Mutation, Resolver } from '@nestjs/graphql';
import { ProbativeError } from '#lib/domain/events';
import type { Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import { EventLog } from '#lib/write/ledger';
import { requireVault, rotateMasterKey, sealStored, Vault, type Rotation } from '#lib/write/privacy';
import { Long } from '../graphql/scalars.js';
import { RotationType } from './privacy.types.js';

@Resolver()
export class VaultResolver {
  constructor(
    private readonly log: EventLog,
    @Optional() private readonly vault?: Vault,
  ) {}

  @Needs('admin')
  @Mutation(() => RotationType, {
    description:
      "Wraps every living data key under a new master key, and takes the old one out of this server's key file. Needs the scope admin.",
  })
  rotateSpeechKey(@Caller() caller: Principal): Promise<Rotation> {
    return rotateMasterKey(requireVault(this.vault), this.log, caller.name);
  }

  @Needs('admin')
  @Mutation(() => Long, {
    description:
      'Seals the speech that was stored in the clear, and gives the number of events. Needs the scope admin.',
  })
  async sealStoredSpeech(): Promise<number> {
    const vault = requireVault(this.vault);
    if (vault.topic)
      throw new ProbativeError(
        'CONFLICT',
        'A cluster is sealed into a new topic, with its services stopped. See docs/privacy.md#seal-an-earlier-store.',
      );
    return sealStored(vault);
  }
}
