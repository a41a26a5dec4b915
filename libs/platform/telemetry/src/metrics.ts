import { Counter, Histogram, Registry } from 'prom-client';
import { REJECTION, type Envelope, type Outcome } from '#lib/domain/events';
import { ACTIONS, DECISION, type PlatformName, type SignatureFault } from '#lib/domain/policy';
import { addProcessMetrics } from './process-metrics.js';
import { StoreGauges, type Readings } from './store-gauges.js';

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const MAX_EVENT_TYPES = 64;

/** The counts of one process. A sender cannot add label values without bound. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly eventTypes = new Set<string>();
  private readonly requests = this.counter('http_requests', 'Requests answered.', 'method', 'route', 'status');
  private readonly events = this.counter('events', 'Events that reached the ledger.', 'type', 'outcome');
  private readonly rejections = this.counter('rejections', 'Unusable records that were stored as rejections.');
  private readonly conflicts = this.counter('conflicts', 'Events that contradicted a stored one.');
  private readonly decisions = this.counter('decisions', 'Decisions recorded.', 'action');
  private readonly refusedWebhooks = this.counter(
    'webhook_refusals',
    'Posts refused for their signature.',
    'platform',
    'reason',
  );
  private readonly durations = new Histogram({
    name: 'probative_http_request_duration_seconds',
    help: 'Time from the head of a request to the end of its answer.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
    registers: [this.registry],
  });
  private readonly gauges = new StoreGauges(this.registry);

  constructor() {
    addProcessMetrics(this.registry);
    for (const action of ACTIONS) this.decisions.inc({ action }, 0);
  }

  countRequest(labels: { method: string; route: string; status: number }, seconds: number): void {
    this.requests.inc(labels);
    this.durations.observe(labels, seconds);
  }

  countRefusedWebhook(platform: PlatformName | 'twilio', reason: SignatureFault): void {
    this.refusedWebhooks.inc({ platform, reason });
  }

  countRecorded(outcomes: Map<Envelope, Outcome>): void {
    for (const [{ type, decision }, { status }] of outcomes) {
      if (this.eventTypes.size < MAX_EVENT_TYPES) this.eventTypes.add(type);
      this.events.inc({ type: this.eventTypes.has(type) ? type : 'other', outcome: status });
      if (status === 'conflict') this.conflicts.inc();
      if (status !== 'accepted') continue;
      if (type === REJECTION) this.rejections.inc();
      if (type === DECISION)
        this.decisions.inc({ action: ACTIONS.find((known) => known === decision?.action) ?? 'other' });
    }
  }

  async render(readings: Readings): Promise<string> {
    await this.gauges.read(readings);
    return this.registry.metrics();
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `probative_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
