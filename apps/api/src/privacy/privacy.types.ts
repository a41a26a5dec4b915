import { ArgsType, Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { connectionOf } from '../graphql/pages.js';
import { Long } from '../graphql/scalars.js';

@ObjectType('Erasure', { description: "The destruction of the key to a session's speech, or to one rejection's." })
export class ErasureType {
  @Field(() => ID, { description: "Its event's id." }) eventId!: string;
  @Field({ description: 'The stream, such as session/ID.' }) stream!: string;
  @Field(() => ID, { nullable: true, description: "The rejection's id. Null for a session." }) event!: string | null;
  @Field({ description: 'The credential that ordered it, or probative:retention.' }) submitter!: string;
  @Field({ description: 'When, in UTC.' }) at!: string;
  @Field({ description: 'Why.' }) reason!: string;
  @Field({ description: 'True if it was stored before sealing. Backups from then hold it, whatever is rotated.' })
  onceInClear!: boolean;
}

export const ErasureConnection = connectionOf('Erasure', ErasureType);

@ObjectType('SessionToErase', { description: 'A session that an erasure names, as it was before.' })
class SessionSpeechType {
  @Field(() => ID, { description: "The session's id." }) id!: string;
  @Field({ description: 'True if it was erased already.' }) erased!: boolean;
  @Field({ description: 'When it began, in UTC.' }) beganAt!: string;
  @Field(() => [String], { description: 'Its actors.' }) actors!: string[];
  @Field(() => Int, { description: 'Its turns.' }) turns!: number;
  @Field(() => Int, { description: 'Its reviews, whose reasons go with it.' }) reviews!: number;
  @Field(() => Int, { description: 'Its rejected records.' }) rejections!: number;
  @Field(() => Int, { description: 'Its conflicting records.' }) conflicts!: number;
  @Field(() => ID, { nullable: true, description: 'The session that supersedes it. That one must be named itself.' })
  replacement!: string | null;
}

@ObjectType('ErasurePlan', { description: 'What an erasure touches.' })
export class ErasurePlanType {
  @Field({ description: 'True if nothing was changed.' }) dryRun!: boolean;
  @Field(() => [SessionSpeechType], { description: 'The sessions.' }) sessions!: SessionSpeechType[];
  @Field(() => [ID], { description: 'The rejections that belong to no session.' }) rejections!: string[];
}

@ObjectType('Hold', { description: 'While it stands, nothing erases the sessions that it covers.' })
export class HoldType {
  @Field(() => ID, { description: "Its event's id." }) id!: string;
  @Field(() => [ID], { description: 'The sessions that it names.' }) sessions!: string[];
  @Field(() => String, { nullable: true, description: 'A keyed digest of the subject whose sessions it covers.' })
  subject!: string | null;
  @Field(() => String, { nullable: true, description: 'The actor whose sessions it covers.' }) actor!: string | null;
  @Field({ description: 'Why.' }) reason!: string;
  @Field({ description: 'The credential that placed it.' }) submitter!: string;
  @Field({ description: 'When it was placed, in UTC.' }) at!: string;
  @Field(() => String, { nullable: true, description: 'The credential that released it.' }) releasedBy!: string | null;
  @Field(() => String, { nullable: true, description: 'Null while it stands.' }) releasedAt!: string | null;
}

export const HoldConnection = connectionOf('Hold', HoldType);

@ObjectType('SpeechRead', { description: "An answer that gave a session's speech." })
class SpeechReadType {
  @Field(() => ID, { description: "Its event's id." }) eventId!: string;
  @Field({ description: 'The credential that asked.' }) reader!: string;
  @Field({ description: 'When, in UTC.' }) at!: string;
  @Field({ description: '`console`, `/graphql`, or the path of an export.' }) route!: string;
}

export const SpeechReadConnection = connectionOf('SpeechRead', SpeechReadType);

@ObjectType('MasterKeyRotation', { description: 'What a rotation did.' })
export class RotationType {
  @Field({ description: "The new master key's id." }) master!: string;
  @Field(() => Long, { description: 'How many data keys were wrapped anew.' }) keys!: number;
}

@ArgsType()
class TargetArgs {
  @Field(() => [ID], { nullable: true, description: 'These sessions.' }) sessions?: string[] | null;
  @Field(() => String, { nullable: true, description: 'The sessions that were sent with this subject_ref.' })
  subject?: string | null;
  @Field({ description: 'Why. It is kept for ever, in the clear.' }) reason!: string;
}

@ArgsType()
export class EraseArgs extends TargetArgs {
  @Field(() => [ID], { nullable: true, description: 'These rejections, which belong to no session.' })
  rejections?: string[] | null;
  @Field({ defaultValue: false, description: 'Only say what it would touch, or why it would be refused.' })
  dryRun!: boolean;
}

@ArgsType()
export class HoldArgs extends TargetArgs {
  @Field(() => String, { nullable: true, description: "This actor's sessions." }) actor?: string | null;
}
