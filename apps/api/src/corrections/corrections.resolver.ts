import { compact } from 'es-toolkit';
import { Args, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { Caller, Needs } from '#lib/platform/http';
import type { Principal } from '#lib/platform/access';
import { draftCorrection } from '#lib/domain/campaigns';
import {
  CORRECTION,
  correctionOf,
  correctionsInForce,
  ProbativeError,
  streamName,
  type Correction,
  type LedgerEvent,
} from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import { EventLog, Ledger } from '#lib/write/ledger';
import { erasedRefusal, refuseErased } from '#lib/write/privacy';
import type { FoundCampaign, ReleaseListing } from '#lib/read/queries';
import { CampaignType } from '../campaigns/campaign.types.js';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ReleaseType } from '../releases/release.types.js';
import { CorrectionType, RetractArgs, SupersedeArgs } from './correction.types.js';

@Resolver(() => CampaignType)
export class CorrectionsResolver {
  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
  ) {}

  @ResolveField(() => [CorrectionType], { description: 'The corrections in force, oldest first.' })
  async corrections(@Parent() campaign: FoundCampaign, @Load() load: Loaders): Promise<Correction[]> {
    return (await load.details.load(campaign)).corrections;
  }

  @ResolveField(() => CorrectionType, {
    nullable: true,
    description: "What took the whole campaign out of its release's verdicts, if anything did.",
  })
  async withdrawal(@Parent() campaign: FoundCampaign, @Load() load: Loaders): Promise<Correction | null> {
    return (await load.outcome.load(campaign)).withdrawal;
  }

  @Needs('triage')
  @Mutation(() => CorrectionType, {
    description: 'Makes a campaign, an evaluation, a session or an event stop counting. Needs the scope triage.',
  })
  retract(@Args() args: RetractArgs, @Load() load: Loaders, @Caller() caller: Principal): Promise<Correction> {
    return this.correct(args, null, load, caller);
  }

  @Needs('triage')
  @Mutation(() => CorrectionType, {
    description:
      'Makes a campaign, an evaluation, a session or an event stop counting, and names what takes its place. Needs the scope triage.',
  })
  async supersede(
    @Args() args: SupersedeArgs,
    @Load() load: Loaders,
    @Caller() caller: Principal,
  ): Promise<Correction> {
    const kind = WHOLES.find((name) => args[name] != null);
    const next = kind && (await wholeOf(kind, args.by, load));
    if (kind && (!next || args.by === args[kind])) {
      throw new ProbativeError(
        'BAD_INPUT',
        `The replacement must be another ${kind} that is stored, and "${args.by}" is not.`,
      );
    }
    if (next?.withdrawal)
      throw new ProbativeError('BAD_INPUT', `The replacement "${args.by}" has itself been retracted or superseded.`);
    return this.correct(args, args.by, load, caller);
  }

  private async correct(
    args: RetractArgs,
    replacement: string | null,
    load: Loaders,
    caller: Principal,
  ): Promise<Correction> {
    const stream = await streamOf(args, load);
    const corrections = (): Promise<LedgerEvent[]> => this.ledger.eventsOfType(stream, CORRECTION);
    const request = { target: args.event ?? null, replacement, reason: args.reason, author: args.author ?? null };
    const named = await this.ledger.eventsById(compact([request.target, replacement]));
    refuseErased(named);
    const others = named.filter((event) => event.stream === stream && event.type !== CORRECTION);
    const draft = draftCorrection(stream, [...(await corrections()), ...others], request);
    const outcomes = await this.log.append(admit([draft], caller.name), { wait: true });
    if (outcomes?.[0]?.status === 'erased') throw erasedRefusal(stream);

    const stored = (await corrections()).find(({ identity }) => identity === draft.identity);
    const correction = stored && correctionOf(stored);
    if (correction) return correction;
    throw new ProbativeError(
      'UNAVAILABLE',
      'The correction is durable, and the projectors have not recorded it yet. Asking again is safe.',
    );
  }
}

/** What can be corrected as a whole. */
const WHOLES = ['campaign', 'evaluation', 'session'] as const;

async function wholeOf(
  kind: (typeof WHOLES)[number],
  id: string,
  load: Loaders,
): Promise<{ withdrawal: object | null } | null> {
  if (kind !== 'campaign') return load[kind].load(id);
  const campaign = await load.campaign.load(id);
  return campaign && load.outcome.load(campaign);
}

async function streamOf(args: RetractArgs, load: Loaders): Promise<string> {
  const [kind, another] = [...WHOLES, 'event' as const].filter((name) => args[name] != null);
  if (!kind || another)
    throw new ProbativeError('BAD_INPUT', 'Name either a campaign, an evaluation, a session or an event.');
  const id = args[kind] ?? '';
  const stream =
    kind === 'event' ? (await load.event.load(id))?.stream : (await wholeOf(kind, id, load)) && streamName(kind, id);
  if (stream) return stream;
  throw new ProbativeError('NOT_FOUND', `There is no ${kind} "${id}".`);
}

@Resolver(() => ReleaseType)
export class ReleaseCorrectionsResolver {
  @ResolveField(() => [CorrectionType], {
    description: 'The corrections in force of its profiles and published summaries, oldest first.',
  })
  async corrections(@Parent() { id }: ReleaseListing, @Load() load: Loaders): Promise<Correction[]> {
    return correctionsInForce((await load.releaseEvents.load(id)).flatMap((event) => correctionOf(event) ?? []));
  }
}
