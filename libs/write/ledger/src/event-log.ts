import type { Envelope, Outcome } from '#lib/domain/events';

export interface AppendOptions {
  /** Whether to wait until the events are recorded. They are durable either way. */
  wait: boolean;
  /** How long to wait for a projector, in place of the setting. */
  timeoutMs?: number;
}

/** What lies between `admit` and `record`. */
export abstract class EventLog {
  /** Resolves once the events are durable: with each one's outcome, or with null while that is not yet known. */
  abstract append(envelopes: Envelope[], options: AppendOptions): Promise<Outcome[] | null>;

  /** For each shard, the events that are durable and not yet recorded. */
  abstract lag(): Promise<number[]>;

  /** Waits briefly for the events that are durable now, and counts those of them that are still not recorded. */
  abstract catchUp(): Promise<number>;

  /** Refuses, with UNAVAILABLE, while bulk writers should hold back. */
  abstract assertRoomForBulk(): Promise<void>;

  /** Lets the writes under way finish. */
  abstract close(): Promise<void>;
}

/** A log that adds one thing to another's `append`. */
export abstract class ForwardingLog extends EventLog {
  constructor(protected readonly log: EventLog) {
    super();
  }

  lag(): Promise<number[]> {
    return this.log.lag();
  }

  catchUp(): Promise<number> {
    return this.log.catchUp();
  }

  assertRoomForBulk(): Promise<void> {
    return this.log.assertRoomForBulk();
  }

  close(): Promise<void> {
    return this.log.close();
  }
}
