import type { Type } from '@nestjs/common';
import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import {
  fhirBundleOf,
  publicEvents,
  reportedDescription,
  turnSpeech,
  type SessionTurnAnswer,
  type ViolationAnswer,
} from '#lib/domain/answers';
import type { JsonObject } from '#lib/domain/events';
import type { SpokenText, TurnRef } from '#lib/domain/policy';
import { Load, type Loaders } from '../graphql/loaders.js';
import { Json } from '../graphql/scalars.js';
import { SessionTurnType, ViolationType } from './session.types.js';
import { SpokenTextType } from './spoken-text.js';

@Resolver(() => SessionTurnType)
export class SessionTurnsResolver {
  @ResolveField(() => SpokenTextType, { nullable: true, description: 'What was said. Null once it is erased.' })
  async text(@Parent() turn: SessionTurnAnswer, @Load() load: Loaders): Promise<SpokenText | null> {
    return turnSpeech(await load.spoken(turn.eventIds)).text;
  }

  @ResolveField(() => SpokenTextType, {
    nullable: true,
    description: 'The words of disclosure that the sender reported.',
  })
  async identityAssertion(@Parent() turn: SessionTurnAnswer, @Load() load: Loaders): Promise<SpokenText | null> {
    return turnSpeech(await load.spoken(turn.eventIds)).identityAssertion;
  }

  @ResolveField(() => Json, {
    description: 'A FHIR R4 bundle: an AuditEvent for the turn and one for each violation. It holds no speech.',
  })
  fhirBundle(@Parent() turn: SessionTurnAnswer): JsonObject {
    return fhirBundleOf(turn);
  }

  @ResolveField(() => SpokenTextType, {
    description: "Its stages in NHID-Clinical's public event format, as a JSON array. They hold speech.",
  })
  async publicEvents(@Parent() turn: SessionTurnAnswer, @Load() load: Loaders): Promise<SpokenText> {
    return publicEvents(turn, await load.spoken(turn.eventIds));
  }
}

@Resolver(() => ViolationType)
export class ViolationsResolver {
  @ResolveField(() => SpokenTextType, {
    nullable: true,
    description: 'The words of the other system that reported it.',
  })
  async reportedDescription(@Parent() violation: ViolationAnswer, @Load() load: Loaders): Promise<SpokenText | null> {
    return violation.reportedAt === null ? null : reportedDescription(violation, await load.spoken(violation.eventIds));
  }
}

/** Gives a type whose answer refers to a turn its `turn` field. */
export function referredTurnResolver(type: Type, description: string): Type {
  @Resolver(() => type)
  class ReferredTurnResolver {
    @ResolveField(() => SessionTurnType, { description })
    async turn(@Parent() { turn }: { turn: TurnRef }, @Load() load: Loaders): Promise<SessionTurnAnswer | undefined> {
      const [found] = await load.sessionTurns.load({
        sessionId: turn.sessionId,
        from: turn.number - 1,
        to: turn.number,
      });
      return found;
    }
  }
  return ReferredTurnResolver;
}
