import { isUtf8 } from 'node:buffer';
import { Args, ArgsType, Field, ID, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Caller, Needs } from '#lib/platform/http';
import type { Principal } from '#lib/platform/access';
import { isErased, leafHashOf, REJECTION, type Details, type LedgerEvent, type Oversized } from '#lib/domain/events';
import { EventLog, Ledger, type FeedRequest } from '#lib/write/ledger';
import { Load, type Loaders } from '../graphql/loaders.js';
import { ListArgs, PageArgs, Pager, type Page } from '../graphql/pages.js';
import {
  EncodingEnum,
  EventConnection,
  EventType,
  FaultType,
  OversizedType,
  SourceType,
  type Encoding,
} from './event.types.js';
import { newestEvents } from './notable-events.js';
import { faultWithoutSpeech, isWithheld, reveals } from './speech-guard.js';

@ArgsType()
class StreamArgs extends PageArgs {
  @Field(() => String, { nullable: true, description: 'Only this stream, such as campaign/ID.' })
  stream?: string | null;
}

@ArgsType()
class FeedArgs extends StreamArgs {
  @Field(() => [String], { nullable: true, description: 'Only events of these types.' }) types?: string[] | null;
}

@Resolver(() => EventType)
export class EventsResolver {
  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => EventConnection, {
    description: 'The ledger as a feed, each stream in order. Keep the endCursor to resume.',
  })
  events(@Args() args: FeedArgs): Promise<Page<LedgerEvent>> {
    return this.feed(args, { types: args.types });
  }

  @Needs('read')
  @Query(() => EventConnection, { description: 'The feed of invalid records, each with its bytes and its fault.' })
  rejections(@Args() args: StreamArgs): Promise<Page<LedgerEvent>> {
    return this.feed(args, { types: [REJECTION] });
  }

  @Needs('read')
  @Query(() => EventConnection, { description: 'The feed of records whose identity was taken by other content.' })
  conflicts(@Args() args: StreamArgs): Promise<Page<LedgerEvent>> {
    return this.feed(args, { conflictsOnly: true });
  }

  @Needs('read')
  @Query(() => EventConnection, {
    description: 'The invalid records, newest first. To miss none, follow `rejections`.',
  })
  newestRejections(@Args() args: ListArgs): Promise<Page<LedgerEvent>> {
    return newestEvents(this.pager, this.ledger, 'rejections', args);
  }

  @Needs('read')
  @Query(() => EventConnection, { description: 'The conflicts, newest first. To miss none, follow `conflicts`.' })
  newestConflicts(@Args() args: ListArgs): Promise<Page<LedgerEvent>> {
    return newestEvents(this.pager, this.ledger, 'conflicts', args);
  }

  @Needs('read')
  @Query(() => EventType, { nullable: true, description: 'One event, or null if the ledger has none with this id.' })
  event(
    @Args('id', { type: () => ID, description: "The event's id." }) id: string,
    @Load() load: Loaders,
  ): Promise<LedgerEvent | null> {
    return load.event.load(id);
  }

  @ResolveField({
    description:
      'True if it is erased, may hold speech and the credential lacks the scope text, or records a read and it lacks admin. Its payload and digests are then null.',
  })
  withheld(@Parent() event: LedgerEvent, @Caller() caller: Principal): boolean {
    return isWithheld(event, caller);
  }

  @ResolveField({ description: 'True if its content is erased. Its leaf, and so its proofs, stay.' })
  erased(@Parent() event: LedgerEvent): boolean {
    return isErased(event);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'What makes it one of a kind within its stream and type. Null when withheld.',
  })
  identity(@Parent() event: LedgerEvent, @Caller() caller: Principal, @Load() load: Loaders): string | null {
    return reveals(event, caller, load) ? event.identity : null;
  }

  @ResolveField(() => String, {
    nullable: true,
    description:
      'The stored bytes, as `payloadEncoding` says. JSON stays text, so that no number is rounded. Null when withheld.',
  })
  payload(@Parent() event: LedgerEvent, @Caller() caller: Principal, @Load() load: Loaders): string | null {
    return reveals(event, caller, load) ? event.data.toString(isUtf8(event.data) ? 'utf8' : 'base64') : null;
  }

  @ResolveField(() => EncodingEnum, { description: 'How to read `payload`.' })
  payloadEncoding(@Parent() { data }: LedgerEvent): Encoding {
    return isUtf8(data) ? 'UTF8' : 'BASE64';
  }

  @ResolveField({ description: "Its leaf's hash in the shard's Merkle tree, in base64." })
  leafHash(@Parent() event: LedgerEvent): string {
    return leafHashOf(event).toString('base64');
  }

  @ResolveField(() => SourceType, { description: 'Where it came from.' })
  source(@Parent() event: LedgerEvent, @Caller() caller: Principal, @Load() load: Loaders): Details {
    return event.details.fileSha256 && reveals(event, caller, load)
      ? event.details
      : { ...event.details, fileSha256: undefined };
  }

  @ResolveField(() => FaultType, { nullable: true, description: 'Set on a rejection.' })
  fault(@Parent() event: LedgerEvent, @Caller() caller: Principal, @Load() load: Loaders): FaultType | null {
    const { fault = null } = event.details;
    return fault && !reveals(event, caller, load) ? faultWithoutSpeech(fault) : fault;
  }

  @ResolveField(() => OversizedType, {
    nullable: true,
    description: 'Set on a rejection whose payload holds only the start of the record.',
  })
  oversized(@Parent() event: LedgerEvent, @Caller() caller: Principal, @Load() load: Loaders): Oversized | null {
    return event.details.oversized && reveals(event, caller, load) ? event.details.oversized : null;
  }

  @ResolveField(() => EventType, { nullable: true, description: 'Set on a conflict: the earlier event, which stands.' })
  conflictsWith(@Parent() { conflictsWith }: LedgerEvent, @Load() load: Loaders): Promise<LedgerEvent | null> | null {
    return conflictsWith === null ? null : load.event.load(conflictsWith);
  }

  private async feed(args: StreamArgs, only: Pick<FeedRequest, 'types' | 'conflictsOnly'>): Promise<Page<LedgerEvent>> {
    const { stream, after } = args;
    const first = this.pager.size(args);
    const { events, endCursor, hasNextPage } = await this.ledger.feed({ ...only, stream, first, after }, this.log);
    return { nodes: events, pageInfo: { endCursor, hasNextPage } };
  }
}
