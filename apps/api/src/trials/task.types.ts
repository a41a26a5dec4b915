import { ArgsType, Field, Float, ID, ObjectType } from '@nestjs/graphql';
import type { Attempt, TaskOutcome, TrialStatus } from '#lib/domain/trials';
import { connectionOf, ListArgs } from '../graphql/pages.js';
import { TaskOutcomeEnum, TrialStatusEnum } from './enums.js';

@ObjectType('ScoreValue', { description: 'One score of one trial.' })
export class ScoreValueType {
  @Field({ description: "The score's name." }) name!: string;
  @Field({ description: 'Its value.' }) value!: number;
}

@ObjectType('Trial', { description: 'One attempt at one task.' })
export class TrialType implements Omit<Attempt, 'scores'> {
  @Field({ description: 'What tells it from the other attempts at its task.' }) repeat!: string;
  @Field({ nullable: true, description: 'Shared by tasks that are not independent.' }) cluster?: string;
  @Field(() => TrialStatusEnum, { description: 'How it ended.' }) status!: TrialStatus;
  @Field({ nullable: true, description: 'The first 2 KiB of why it failed.' }) reason?: string;
  @Field(() => [String], { nullable: true, description: "The tool's labels for it." }) tags?: string[];
  @Field({ nullable: true, description: 'When it ran, in UTC.' }) at?: string;
  @Field(() => Float, { nullable: true, description: 'How long it took.' }) durationMs?: number;
  @Field(() => Float, { nullable: true, description: 'The tokens that it used.' }) tokens?: number;
  @Field(() => Float, { nullable: true, description: "What it cost, in the tool's currency." }) cost?: number;
  @Field(() => ID, { description: 'The id of the event that holds it.' }) eventId!: string;
}

@ObjectType('Task', { description: 'One task of a cell.' })
export class TaskType {
  @Field({ description: 'Its name.' }) name!: string;
  @Field(() => [TrialType], { description: 'Those that count, in the order of repeats.' }) trials!: TrialType[];
}

export const TaskConnection = connectionOf('Task', TaskType);

@ArgsType()
export class TaskArgs extends ListArgs {
  @Field(() => String, { nullable: true, description: 'Only the task of this name.' }) name?: string | null;
  @Field(() => String, { nullable: true, description: 'The score that `outcome` is about.' }) score?: string | null;
  @Field(() => [TaskOutcomeEnum], { nullable: true, description: 'Only tasks with one of these outcomes.' })
  outcome?: TaskOutcome[] | null;
}
