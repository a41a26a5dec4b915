import { randomUUID } from 'node:crypto';
import { addReceipts, chunksOf, EMPTY_RECEIPT, isObject, type Receipt } from '#lib/domain/events';
import type { ApiClient } from './api-client.js';
import { ApiError, type Patience } from './api-error.js';

const BATCH_BYTES = 4 * 1024 * 1024;

export interface SenderOptions extends Pick<Patience, 'retryMs'> {
  /** The first record's number, for a program that keeps its count across restarts. */
  next?: number;
  /** The most records in a request: 500 unless given. */
  batchSize?: number;
  /** The longest that a record waits for others: a second unless given. */
  lingerMs?: number;
  /** Those of `POST /v1/evidence`, such as `campaign`. */
  parameters?: Record<string, string>;
}

/** Sends records in numbered batches, so that a repeat stores nothing and a loss shows on the server. */
export class Sender {
  readonly id: string;
  /** As JSON, oldest first. A record leaves only once it is durable. */
  private readonly queue: string[] = [];
  private firstNumber: number;
  private receipt = EMPTY_RECEIPT;
  private sending: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private hasFailed = false;

  constructor(
    private readonly api: ApiClient,
    name: string,
    private readonly options: SenderOptions = {},
  ) {
    // Counting from 1 again under one id would use numbers twice.
    this.id = options.next === undefined ? `${name}/${randomUUID()}` : name;
    this.firstNumber = options.next ?? 1;
  }

  /** The number that the next record will get. */
  get next(): number {
    return this.firstNumber + this.queue.length;
  }

  /** What the server has not acknowledged. */
  get unsent(): unknown[] {
    return this.queue.map((json): unknown => JSON.parse(json));
  }

  /** Queues a record. It waits while a full batch is sent, and fails if that does. The record then stays queued. */
  async send(record: object): Promise<void> {
    if (!isObject(record) || record.sequence != null)
      throw new ApiError('BAD_INPUT', 'A record must be an object with no `sequence`, since the sender numbers it.');
    const { lingerMs = 1000 } = this.options;
    this.queue.push(JSON.stringify(record));
    if (this.queue.length >= this.batchSize || this.hasFailed) await this.drain();
    // The next call meets its failure.
    else this.timer ??= setTimeout(() => void this.drain().catch(() => undefined), lingerMs);
  }

  /** Sends what is queued. The receipt covers all since the last flush, and a problem's `index` is its record's number. */
  async flush(): Promise<Receipt> {
    await this.drain();
    const { receipt } = this;
    this.receipt = EMPTY_RECEIPT;
    return receipt;
  }

  /** Tells the server how many records there are, so that it misses those that never come, and then flushes. */
  async close(): Promise<Receipt> {
    const headers = { sender: this.id, 'sent-up-to': String(this.next - 1) };
    if (this.next > 1) await this.api.patiently((api) => api.addEvidence('', {}, headers), this.options);
    return this.flush();
  }

  private get batchSize(): number {
    return this.options.batchSize ?? 500;
  }

  /** One request at a time, so that a call's turns arrive in order. */
  private drain(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const drained = this.sending.then(async () => {
      while (this.queue.length > 0) await this.sendBatch();
    });
    this.sending = drained.then(
      () => (this.hasFailed = false),
      () => (this.hasFailed = true),
    );
    return drained;
  }

  private async sendBatch(): Promise<void> {
    const [batch = []] = chunksOf(this.queue.slice(0, this.batchSize), BATCH_BYTES, (json) => Buffer.byteLength(json));
    const headers = { sender: this.id, sequence: String(this.firstNumber) };
    const send = (api: ApiClient): Promise<Receipt> =>
      api.addEvidence(`[${batch.join(',')}]`, this.options.parameters, headers);
    const receipt = await this.api.patiently(send, this.options);
    const problems = receipt.problems.map((problem) => ({
      ...problem,
      index: this.firstNumber + (problem.index ?? 0),
    }));
    this.receipt = addReceipts(this.receipt, { ...receipt, problems });
    this.firstNumber += this.queue.splice(0, batch.length).length;
  }
}
