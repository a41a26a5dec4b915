import { ArgsType, Field, ID, ObjectType } from '@nestjs/graphql';
import type { Profile } from '#lib/domain/campaigns';
import { connectionOf, OrderedArgs } from '../graphql/pages.js';
import { Json } from '../graphql/scalars.js';

@ObjectType('Profile', {
  description: "A release's rules. They apply when a figure is read, so a new profile also covers old evidence.",
})
export class ProfileType {
  @Field({ description: 'The SHA-256 of the rules as canonical JSON.' }) digest!: string;
  @Field(() => Json, { description: 'The rules, with every default spelled out.' }) rules!: Profile;
}

@ObjectType('Release', {
  description: 'A version under test. It exists once a campaign, a profile or a published summary names it.',
})
export class ReleaseType {
  @Field(() => ID, { description: 'The version, such as v0.6.3.1.' }) id!: string;
  @Field({ description: 'The profile that applies now.' }) profile!: ProfileType;
  @Field({ nullable: true, description: 'The earlier time at which its verdicts and history are read. Null for now.' })
  asOf?: string;
}

@ArgsType()
export class ReleaseArgs {
  @Field(() => ID, { description: "The release's id." }) id!: string;
  @Field(() => String, {
    nullable: true,
    description:
      'Give the matrix, verdicts and history as they stood at this RFC 3339 time, under the profile that applies now.',
  })
  asOf?: string | null;
}

@ArgsType()
export class ReleasesArgs extends OrderedArgs {
  @Field(() => Boolean, { nullable: true, description: 'Leave out the release that only the built-in profile names.' })
  imported?: boolean | null;
  @Field(() => String, { nullable: true, description: 'Only those whose id holds this, in any letter case.' })
  search?: string | null;
}

export const ReleaseConnection = connectionOf('Release', ReleaseType);
