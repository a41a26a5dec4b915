import { ArgsType, Field, ID, ObjectType } from '@nestjs/graphql';
import { connectionOf, OrderedArgs } from '../graphql/pages.js';
import { Long } from '../graphql/scalars.js';
import { ProfileType } from '../releases/release.types.js';

@ObjectType('Campaign', { description: 'One execution of the harness. Figures are never pooled across campaigns.' })
export class CampaignType {
  @Field(() => ID, { description: "The campaign's id." }) id!: string;
  @Field(() => String, { nullable: true, description: 'The agent framework. Null when no file names one.' })
  framework!: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'The transport, such as mtls. Null when neither a file nor the id names one.',
  })
  transport!: string | null;
  @Field({ description: 'True once its summary has arrived.' }) finished!: boolean;
  @Field(() => String, {
    nullable: true,
    description: "The summary's time, in UTC. Null with no summary or an unreadable time.",
  })
  completedAt!: string | null;
  @Field(() => String, { nullable: true, description: 'The time of its newest evidence, in UTC.' })
  newestEvidenceAt!: string | null;
  @Field(() => Long, { description: 'The events in its stream, rejections and conflicts included.' })
  eventCount!: number;
  @Field({ description: 'The profile that its figures are read under.' }) profile!: ProfileType;
}

@ObjectType('CampaignCell', { description: 'Where campaigns ran.' })
export class CampaignCellType {
  @Field(() => String, { nullable: true, description: 'The agent framework.' }) framework!: string | null;
  @Field(() => String, { nullable: true, description: 'The transport.' }) transport!: string | null;
}

export const CampaignConnection = connectionOf('Campaign', CampaignType);

@ArgsType()
export class ReleaseCampaignsArgs extends OrderedArgs {
  @Field(() => String, { nullable: true, description: 'Only campaigns on this framework.' }) framework?: string | null;
  @Field(() => String, { nullable: true, description: 'Only campaigns on this transport.' }) transport?: string | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'Only campaigns with a summary (true), or without one (false).',
  })
  finished?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Only campaigns whose `overallPass` is this.' })
  passed?: boolean | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'Only withdrawn campaigns (true), or those that count (false).',
  })
  withdrawn?: boolean | null;
}

@ArgsType()
export class CampaignsArgs extends ReleaseCampaignsArgs {
  @Field(() => ID, { nullable: true, description: 'Only campaigns of this release.' }) release?: string | null;
  @Field(() => Boolean, { nullable: true, description: 'True: only campaigns that name no release.' })
  withoutRelease?: boolean | null;
}
