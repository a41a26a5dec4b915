import { mapValues, withTimeout } from 'es-toolkit';
import { Gauge, type Registry } from 'prom-client';
import { missingCountOf, type Sender } from '#lib/domain/senders';

export const MAX_SENDER_LABELS = 100;
const TIMEOUT_MS = 2000;

export interface Readings {
  /** By shard. */
  lag: Promise<number[]>;
  halted: Promise<boolean>;
  readModels: Promise<{ name: string; eventsBehind: number; isStuck: boolean }[]>;
  witnesses: Promise<{ name: string; eventsBehind: number; behindSince: string | null }[]>;
  senders: Promise<Sender[]>;
}

const GAUGES = {
  lag_events: ['Events that are durable and not yet recorded.', 'shard'],
  ledger_halted: ['1 while the ledger takes no writes, because it has lost signed events.'],
  read_model_behind_events: ['Recorded events that a read model does not yet hold.', 'model'],
  read_model_stuck: ['1 while a fault stalls a read model or its rebuild.', 'model'],
  witness_behind_events: ['Events that a witness has not cosigned.', 'witness'],
  witness_behind_seconds: ['The age of the oldest of those.', 'witness'],
  sender_missing_records: ['Numbers of a sender that have not arrived.', 'sender'],
  sender_reused_numbers: ['Numbers that a sender used for two different records.', 'sender'],
} satisfies Record<string, [help: string, label?: string]>;

const orNull = <Value>(reading: Promise<Value>): Promise<Value | null> =>
  withTimeout(() => reading, TIMEOUT_MS).catch(() => null);

/** What is read from the store at each scrape. */
export class StoreGauges {
  private readonly gauges: Record<keyof typeof GAUGES, Gauge>;

  constructor(registry: Registry) {
    this.gauges = mapValues(
      GAUGES,
      ([help, ...labelNames], name) =>
        new Gauge({ name: `probative_${name}`, help, labelNames, registers: [registry] }),
    );
  }

  /** What cannot be read is left out: zero would be false, and an outage is when the rest is wanted most. */
  async read(readings: Readings): Promise<void> {
    const [lag, halted, readModels, witnesses, senders] = await Promise.all([
      orNull(readings.lag),
      orNull(readings.halted),
      orNull(readings.readModels),
      orNull(readings.witnesses),
      orNull(readings.senders),
    ]);
    const { gauges } = this;
    for (const gauge of Object.values(gauges)) gauge.reset();
    lag?.forEach((events, shard) => gauges.lag_events.set({ shard }, events));
    if (halted === null) gauges.ledger_halted.remove();
    else gauges.ledger_halted.set(Number(halted));
    for (const { name: model, eventsBehind, isStuck } of readModels ?? []) {
      gauges.read_model_behind_events.set({ model }, eventsBehind);
      gauges.read_model_stuck.set({ model }, Number(isStuck));
    }
    for (const { name: witness, eventsBehind, behindSince } of witnesses ?? []) {
      const ageMs = behindSince === null ? 0 : Date.now() - Date.parse(behindSince);
      gauges.witness_behind_events.set({ witness }, eventsBehind);
      gauges.witness_behind_seconds.set({ witness }, Math.max(0, ageMs / 1000));
    }
    for (const sender of senders ?? []) {
      gauges.sender_missing_records.set({ sender: sender.id }, missingCountOf(sender));
      gauges.sender_reused_numbers.set({ sender: sender.id }, sender.reusedCount);
    }
  }
}
