import type { Type } from '@nestjs/common';
import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { Authenticator, type Principal } from '#lib/platform/access';
import { Caller, Needs } from '#lib/platform/http';
import {
  exactTimeSchema,
  ProbativeError,
  sessionOfStream,
  sessionStream,
  type Draft,
  type LedgerEvent,
} from '#lib/domain/events';
import {
  foldSession,
  reasonOf,
  REVIEW,
  reviewDraft,
  reviewsOf,
  rulingDraft,
  type Act,
  type Review,
  type SpokenText,
} from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import { EventLog, Ledger } from '#lib/write/ledger';
import { refuseErased } from '#lib/write/privacy';
import { MonitoringStore } from '#lib/read/queries';
import { Load, type Loaders } from '../graphql/loaders.js';
import { Pager, type Page } from '../graphql/pages.js';
import { ReviewCallArgs, ReviewConnection, ReviewsArgs, ReviewType, RuleArgs } from './review.types.js';
import { SpokenTextType } from './spoken-text.js';

const reviewOrder = {
  name: 'reviews',
  key: z.tuple([exactTimeSchema, z.guid()]),
  keyOf: ({ at, eventId }: Review): [string, string] => [at, eventId],
};

@Resolver(() => ReviewType)
export class ReviewsResolver {
  constructor(
    private readonly store: MonitoringStore,
    private readonly pager: Pager,
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly authenticator: Authenticator,
  ) {}

  @Needs('read')
  @Query(() => ReviewConnection, { description: 'Disputes of violations, and additions of them, oldest first.' })
  reviews(@Args() args: ReviewsArgs): Promise<Page<Review>> {
    return this.pager.list(
      args,
      reviewOrder,
      (seek) => this.store.reviews(args, seek),
      () => this.store.countReviews(args),
    );
  }

  @Needs('triage')
  @Mutation(() => ReviewType, {
    description:
      'Disputes a violation, or adds one. It counts once another principal approves it, or at once on a server with no credentials. Needs the scope triage.',
  })
  async reviewCall(@Args() args: ReviewCallArgs, @Caller() caller: Principal): Promise<Review> {
    const { sessionId, kind, control, reason, turn = null, author = null } = args;
    const events = await this.ledger.readStream(sessionStream(sessionId));
    if (events.length === 0) throw new ProbativeError('NOT_FOUND', `There is no session "${sessionId}".`);
    refuseErased(events);
    const whole = foldSession(sessionId, events, new Map());
    const draft = reviewDraft(whole, { kind, control, reason, turn, author }, await this.authenticator.isOpen());
    const after = await this.record(draft, caller);
    return reviewIn(
      sessionId,
      after,
      after.find(({ type, identity }) => type === REVIEW && identity === draft.identity)?.id,
    );
  }

  @Needs('triage')
  @Mutation(() => ReviewType, {
    description:
      "Approves another principal's review, or declines any. Repeating it stores nothing. Needs the scope triage.",
  })
  async ruleOnReview(@Args() args: RuleArgs, @Load() load: Loaders, @Caller() caller: Principal): Promise<Review> {
    const event = await load.event.load(args.review);
    const sessionId = event && sessionOfStream(event.stream);
    if (!event || sessionId === null) throw noReview(args.review);
    refuseErased([event]);
    const request = { approved: args.approve, reason: args.reason ?? null, author: args.author ?? null };
    const draftOn = (events: LedgerEvent[]): Draft =>
      rulingDraft(reviewIn(sessionId, events, event.id), request, caller.name);
    const after = await this.record(draftOn(await this.ledger.readStream(event.stream)), caller);
    // Refuses if someone else ruled the other way first.
    draftOn(after);
    return reviewIn(sessionId, after, event.id);
  }

  /** Gives the stream as it then is. */
  private async record(draft: Draft, caller: Principal): Promise<LedgerEvent[]> {
    if (await this.log.append(admit([draft], caller.name), { wait: true }))
      return refuseErased(await this.ledger.readStream(draft.stream));
    throw new ProbativeError(
      'UNAVAILABLE',
      'It is durable, and the projectors have not recorded it yet. Asking again is safe.',
    );
  }
}

const noReview = (id = ''): ProbativeError =>
  new ProbativeError('NOT_FOUND', `There is no review "${id}". \`probative review list\` lists them.`);

function reviewIn(sessionId: string, events: LedgerEvent[], id: string | undefined): Review {
  const review = reviewsOf(sessionId, events).find(({ eventId }) => eventId === id);
  if (review) return review;
  throw noReview(id);
}

/** Gives the type of an act on a call its `reason`, which is read from its event. */
export function reasonResolver(type: Type): Type {
  @Resolver(() => type)
  class ReasonResolver {
    @ResolveField(() => SpokenTextType, {
      nullable: true,
      description: 'Why. It may quote the call, and is erased with it.',
    })
    async reason(@Parent() { eventId }: Act, @Load() load: Loaders): Promise<SpokenText | null> {
      const [event] = await load.spoken([eventId]);
      return event ? reasonOf(event) : null;
    }
  }
  return ReasonResolver;
}
