import { ArgsType, Field, ID, Int, ObjectType } from '@nestjs/graphql';
import type { Correction } from '#lib/domain/events';
import type { SourceFile } from '#lib/domain/trials';
import { CorrectionType } from '../corrections/correction.types.js';
import { connectionOf, ListArgs } from '../graphql/pages.js';
import { Long } from '../graphql/scalars.js';
import { DeclaredFigureType, TrialCaveatType, TrialCellType } from './cell.types.js';

@ObjectType('SourceFile', { description: 'A file that trials were read from. Its content is not stored.' })
class SourceFileType implements SourceFile {
  @Field({ description: 'Its name.' }) file!: string;
  @Field({ description: 'The SHA-256 of its bytes, after gzip is undone.' }) sha256!: string;
  @Field(() => ID, { description: 'The event that names it.' }) eventId!: string;
}

@ObjectType('Evaluation', { description: 'One execution of an evaluation tool. Figures are never pooled across two.' })
export class EvaluationType {
  @Field(() => ID, { description: 'Its id.' }) id!: string;
  @Field(() => [ID], { description: 'The releases that it was imported for.' }) releases!: string[];
  @Field(() => [String], { description: 'The tools or formats that it came from.' }) tools!: string[];
  @Field(() => [String], { description: 'The commits that the tool says it tested.' }) commits!: string[];
  @Field(() => [SourceFileType], { description: 'The files that it was read from.' }) sources!: SourceFile[];
  @Field(() => String, { nullable: true, description: "The tool's time, in UTC, if it gives one." }) at!: string | null;
  @Field({ description: 'When its first event was received, in UTC.' }) receivedAt!: string;
  @Field({ description: 'What orders it: `at`, unless there is none or it lies in the future. Then `receivedAt`.' })
  rankedAt!: string;
  @Field({ description: 'True once each of its files and senders has said that the tool finished.' })
  finished!: boolean;
  @Field(() => Long, { description: 'The events in its stream, evaluation/ID.' }) eventCount!: number;
  @Field(() => [TrialCellType], { description: 'By suite and subject.' }) cells!: TrialCellType[];
  @Field(() => [DeclaredFigureType], { description: "The tool's own totals." }) declared!: DeclaredFigureType[];
  @Field(() => [TrialCaveatType], { description: 'Its own and those of its cells.' }) caveats!: TrialCaveatType[];
  @Field(() => [CorrectionType], { description: 'The corrections in force, oldest first.' }) corrections!: Correction[];
  @Field(() => CorrectionType, {
    nullable: true,
    description: "What took it out of its releases' checks, if anything did.",
  })
  withdrawal!: Correction | null;
}

export const EvaluationConnection = connectionOf('Evaluation', EvaluationType);

@ObjectType('ReleaseScore', { description: "A cell of a release's latest evaluation that has it." })
export class ReleaseScoreType {
  @Field(() => ID, { description: "The release's id." }) release!: string;
  @Field({ description: 'The evaluation.' }) evaluation!: EvaluationType;
  @Field({ description: 'The cell.' }) cell!: TrialCellType;
}

@ArgsType()
export class EvaluationsArgs extends ListArgs {
  @Field(() => ID, { nullable: true, description: 'Only those of this release.' }) release?: string | null;
}

@ArgsType()
export class ScoreHistoryArgs {
  @Field({ description: 'The suite.' }) suite!: string;
  @Field(() => String, { nullable: true, description: 'Only this subject.' }) subject?: string | null;
  @Field({ description: "The score's name." }) score!: string;
  @Field(() => Int, { nullable: true, description: 'Only this many of the latest.' }) last?: number | null;
}
