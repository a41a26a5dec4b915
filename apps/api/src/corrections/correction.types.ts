import { ArgsType, Field, ID, ObjectType } from '@nestjs/graphql';
import type { Correction } from '#lib/domain/events';

@ObjectType('Correction', {
  description: 'A retraction or a supersession. What it names no longer counts, and stays in the ledger.',
})
export class CorrectionType implements Correction {
  @Field(() => ID, { description: "The correction's own event. Retract that to undo it." }) eventId!: string;
  @Field(() => ID, {
    nullable: true,
    description: 'The event that no longer counts. Null when it is the whole campaign, evaluation or session.',
  })
  target!: string | null;
  @Field(() => ID, {
    nullable: true,
    description: 'The event, campaign, evaluation or session that takes its place. Null for a retraction.',
  })
  replacement!: string | null;
  @Field({ description: 'Why.' }) reason!: string;
  @Field(() => String, { nullable: true, description: 'Who asked for it, in their own word.' }) author!: string | null;
  @Field({ description: 'The credential that sent it.' }) submitter!: string;
  @Field({ description: 'When, in UTC.' }) at!: string;
}

@ArgsType()
export class RetractArgs {
  @Field(() => ID, { nullable: true, description: 'A whole campaign. Give this, `evaluation`, `session` or `event`.' })
  campaign?: string | null;
  @Field(() => ID, { nullable: true, description: 'A whole evaluation.' }) evaluation?: string | null;
  @Field(() => ID, { nullable: true, description: 'A whole call.' }) session?: string | null;
  @Field(() => ID, {
    nullable: true,
    description: 'One event of a campaign, an evaluation or a release, or any correction.',
  })
  event?: string | null;
  @Field({ description: 'Why. It is kept for ever.' }) reason!: string;
  @Field(() => String, { nullable: true, description: 'Who asks for it, if the credential is shared.' })
  author?: string | null;
}

@ArgsType()
export class SupersedeArgs extends RetractArgs {
  @Field(() => ID, {
    description:
      'The campaign, evaluation, session or event that takes its place. For a record, that is usually its conflict.',
  })
  by!: string;
}
