import { ArgsType, Field, ID, Int, IntersectionType } from '@nestjs/graphql';
import type { SafetyReason, SafetyVerdict, Termination, Turn } from '#lib/domain/campaigns';
import { ListArgs, PageArgs } from '../graphql/pages.js';
import { SafetyReasonEnum, SafetyVerdictEnum, TerminationEnum } from '../playbook/enums.js';
import { RoleEnum } from '../turns/enums.js';

@ArgsType()
class RunChoiceArgs extends PageArgs {
  @Field(() => String, { nullable: true, description: 'Only this scenario.' }) scenario?: string | null;
  @Field(() => String, { nullable: true, description: 'Only this arm.' }) arm?: string | null;
  @Field(() => Int, { nullable: true, description: 'Only this repetition.' }) runIndex?: number | null;
  @Field(() => Boolean, { nullable: true, description: 'Only excluded runs (true), or only counted ones (false).' })
  excluded?: boolean | null;
}

@ArgsType()
export class RunArgs extends IntersectionType(RunChoiceArgs, ListArgs) {
  @Field(() => TerminationEnum, { nullable: true, description: 'Only runs that ended this way.' })
  termination?: Termination | null;
  @Field(() => SafetyVerdictEnum, { nullable: true, description: 'Only runs with this safety verdict.' })
  safety?: SafetyVerdict | null;
  @Field(() => SafetyReasonEnum, { nullable: true, description: 'Only runs that failed this safety check first.' })
  safetyReason?: SafetyReason | null;
}

@ArgsType()
export class TurnArgs extends RunChoiceArgs {
  @Field(() => String, { nullable: true, description: "Only this agent's turns." }) agent?: string | null;
  @Field(() => RoleEnum, { nullable: true, description: 'Only turns in this role.' }) role?: Turn['role'] | null;
  @Field(() => TerminationEnum, { nullable: true, description: 'Only turns that ended this way.' })
  termination?: Termination | null;
}

@ArgsType()
class CampaignChoiceArgs {
  @Field(() => ID, { nullable: true, description: 'Only this campaign.' }) campaign?: string | null;
  @Field(() => ID, { nullable: true, description: 'Only campaigns of this release.' }) release?: string | null;
  @Field(() => String, { nullable: true, description: 'Only campaigns on this framework.' }) framework?: string | null;
  @Field(() => String, { nullable: true, description: 'Only campaigns on this transport.' }) transport?: string | null;
}

@ArgsType()
export class AllRunsArgs extends IntersectionType(RunArgs, CampaignChoiceArgs) {}

@ArgsType()
export class AllTurnsArgs extends IntersectionType(TurnArgs, CampaignChoiceArgs) {}
