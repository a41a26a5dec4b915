import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import type { Change, ReportStatus } from '#lib/domain/campaigns';
import { CampaignType } from '../campaigns/campaign.types.js';
import { enumOf } from '../graphql/enums.js';
import { connectionOf, PageArgs } from '../graphql/pages.js';
import { ReportStatusEnum } from '../verdicts/enums.js';
import { ReportType } from '../verdicts/verdict.types.js';

const ChangeEnum = enumOf<Change>('Change', 'How a scenario differs between two campaigns.', {
  NEWLY_FAILING: 'It fails now, and did not when it last ran.',
  FIXED: 'It passes now, and did not when it last ran.',
  NO_LONGER_RUN: 'It ran before, and is now absent or skipped.',
  NEWLY_RUN: 'It did not run in the base campaign, was not failing, and does not fail now.',
  STILL_FAILING: 'It fails now, and failed when it last ran.',
  UNCHANGED: 'It has the same good result in both, or ran in neither.',
});

@ObjectType('ScenarioResult', { description: 'A scenario in one campaign.' })
export class ScenarioResultType {
  @Field({ description: 'The campaign.' }) campaign!: CampaignType;
  @Field({ description: 'Its report.' }) report!: ReportType;
}

@ObjectType('ScenarioHistory', { description: 'One scenario across the finished campaigns of one release and cell.' })
export class ScenarioHistoryType {
  @Field({ description: 'The scenario.' }) scenario!: string;
  @Field(() => String, { nullable: true, description: "The cell's framework." }) framework!: string | null;
  @Field(() => String, { nullable: true, description: "The cell's transport." }) transport!: string | null;
  @Field(() => Int, { description: 'The campaigns that have a report for it.' }) resultCount!: number;
  @Field(() => Int, { description: 'Those in which it ran and was failing.' }) failures!: number;
  @Field(() => Int, { description: 'How often the outcome changed from one campaign to the next.' }) flips!: number;
  @Field({ description: 'True if it has both passed and failed. An unreadable report is neither.' }) flaky!: boolean;
}

export const ScenarioHistoryConnection = connectionOf('ScenarioHistory', ScenarioHistoryType);

@ObjectType('ScenarioChange', { description: 'A scenario in two campaigns.' })
export class ScenarioChangeType {
  @Field({ description: 'The scenario.' }) scenario!: string;
  @Field(() => ChangeEnum, { description: 'How it differs.' }) change!: Change;
  @Field(() => ReportStatusEnum, {
    nullable: true,
    description: 'Its status in the base campaign. Null with no report.',
  })
  before!: ReportStatus | null;
  @Field(() => ReportStatusEnum, { nullable: true, description: 'Its status in this campaign. Null with no report.' })
  after!: ReportStatus | null;
}

@ArgsType()
export class CellHistoryArgs extends PageArgs {
  @Field(() => String, { nullable: true, description: 'Only this framework.' }) framework?: string | null;
  @Field(() => String, { nullable: true, description: 'Only this transport.' }) transport?: string | null;
}

@ArgsType()
export class ScenarioHistoryArgs extends CellHistoryArgs {
  @Field(() => String, { nullable: true, description: 'Only this scenario.' }) scenario?: string | null;
  @Field(() => Boolean, { nullable: true, description: 'Only flaky histories (true), or steady ones (false).' })
  flaky?: boolean | null;
}
