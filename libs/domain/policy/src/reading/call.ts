import type { z } from 'zod';
import type { JsonObject, Source } from '#lib/domain/events';
import type { EngineInput } from '../engine/types.js';

/** Something that was said. A call's turns are made of these. */
export interface Utterance {
  speaker: EngineInput['speaker'];
  text: string;
  /** Its own time, in UTC with milliseconds. */
  at?: string | null;
  /** From the start of the call. */
  seconds?: number | null;
  /** Where it is not the call's, as after a hand-over to another AI. */
  actor?: string | null;
  /** It is the last that was said before a hand-over to another AI. */
  precedesHandOver?: true;
}

/** What a platform records of handing the call to a person. */
export interface Transfer {
  outcome: NonNullable<EngineInput['transfer']>;
  /** How many of the utterances came before it. All, unless given. */
  after?: number;
}

/** A call in any shape, with nothing but what was spoken. Labels and annotations never get here. */
export interface FinishedCall {
  id: string;
  /** In UTC with milliseconds. */
  startedAt?: string | null;
  actor?: string | null;
  /** In the order in which they were written. */
  utterances: Utterance[];
  transfer?: Transfer | null;
  escalationPathAvailable?: boolean | null;
  counterparty?: EngineInput['counterparty_type'];
}

/** What can be told of a call even if it is invalid, so that its rejection counts where the call would have. */
export type CallHeading = Partial<Record<'id' | 'startedAt' | 'actor', unknown>>;

/** One way in which calls are written down. */
export interface CallShape {
  recognises(value: JsonObject): boolean;
  headingOf(value: JsonObject, source: Source): CallHeading;
  /** It gives null for a post that holds no finished call, such as a status update. */
  schema(source: Source): z.ZodType<FinishedCall | null>;
}
