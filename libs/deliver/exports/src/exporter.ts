import type { Readable } from 'node:stream';
import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { mayHoldSpeech } from '#lib/domain/kinds';
import { can, mayReadSession, notForParty, type Principal } from '#lib/platform/access';
import {
  FORMAT_VERSION,
  REPORT_REVISION,
  RULES_REVISION,
  scopeSchema,
  type ExportScope,
  type Predicate,
} from '#lib/domain/verifier';
import type { Config } from '#lib/platform/config';
import { listOf, payloadOf, ProbativeError, WITNESSES_STREAM, type Cursor } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import { History, type EventLog, type Ledger } from '#lib/write/ledger';
import { Reading } from '#lib/write/privacy';
import type { Checkpoint } from '#lib/domain/proofs';
import { senderAccountsSchema } from '#lib/domain/senders';
import type { Witnesses } from '#lib/deliver/witness';
import { CosignaturesAsOf, senderAccounts, type Projector } from '#lib/read/projections';
import { fileNameOf } from './file-name.js';
import { assertHoldsEvidence } from './empty-scope.js';
import type { Notary } from './notary.js';
import { periodSince, provablePins } from './period.js';
import { loadSigningKeys } from './signing-keys.js';
import { streamsErasedSince, streamsOf, streamsWithSpeech, type StreamList } from './snapshot.js';
import { writeBundle } from './write-bundle.js';

const EXPORT = 'probative.export';
const EXPORTS_STREAM = 'exports';

const recordSchema = z.object({
  scope: scopeSchema,
  redacted: z.boolean(),
  cursor: z.string(),
  /** The earlier trees to prove consistency with. */
  since: z.array(z.object({ shard: z.int().min(0), size: z.int().min(0) })),
  /** The length of the stream of cosignatures, once the witnesses had been asked. */
  cosignatures: z.int().min(0).default(0),
  senders: senderAccountsSchema.optional(),
});

export interface ExportRequest {
  /** Null for all that is newer than the pins. */
  scope: ExportScope | null;
  redacted: boolean;
  /** The auditor's earlier checkpoints. */
  pins: Checkpoint[];
}

export interface RequestedExport {
  id: string;
  cursor: string;
  streams: number;
  events: number;
}

/**
 * An export is an event that fixes a scope and a snapshot. Its bundle is made from that event when it is downloaded,
 * so nothing is stored, and any replica can serve it.
 */
export class Exporter {
  private readonly history: History;

  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly notary: Notary,
    private readonly witnesses: Witnesses,
    private readonly projector: Projector,
    private readonly config: Config,
  ) {
    this.history = new History(ledger.db, log);
  }

  async request({ scope: named, redacted, pins }: ExportRequest, caller: Principal): Promise<RequestedExport> {
    if (caller.actors && named?.kind !== 'session')
      throw notForParty(caller.actors, 'may export only one of their calls');
    loadSigningKeys(this.config);
    const cursor = await this.ledger.cursor();
    const since = await provablePins(this.history, pins, await this.ledger.lineage(), cursor);
    const scope = named ?? (await periodSince(this.history, since, cursor));
    const streams = await this.streamsAt(scope, cursor);
    assertHoldsEvidence(scope, (await this.isWithinParty(scope, caller)) ? streams : []);
    await this.assertMayRead(streams, redacted, cursor, caller);
    // A bundle of everything has the senders' own streams, and a party may not learn of others.
    const senders = scope.kind === 'all' || caller.actors ? [] : await senderAccounts(this.ledger.db);
    await this.witnesses.cosignAll(cursor);
    const record: z.infer<typeof recordSchema> = {
      scope,
      redacted,
      since: since.map(({ shard, size }) => ({ shard, size })),
      cursor: await this.history.cursorAt(cursor),
      cosignatures: await this.ledger.streamLength(WITNESSES_STREAM),
      ...(senders.length > 0 && { senders }),
    };
    const draft = {
      type: EXPORT,
      stream: EXPORTS_STREAM,
      identity: '',
      occurredAt: null,
      details: {},
      data: Buffer.from(JSON.stringify(record)),
    };
    const envelopes = admit([draft], caller.name).map((envelope) => ({ ...envelope, identity: envelope.id }));
    if (!(await this.log.append(envelopes, { wait: true }))) {
      throw new ProbativeError(
        'UNAVAILABLE',
        'The projectors have not recorded the export in time. Try again when they have caught up.',
      );
    }
    return {
      id: envelopes[0]?.id ?? '',
      cursor: record.cursor,
      streams: streams.length,
      events: sumBy(streams, ({ length, from = 0 }) => length - from),
    };
  }

  /** Everything that can be refused is refused before the first byte. */
  async download(id: string, caller: Principal): Promise<{ zip: Readable; fileName: string }> {
    const event = (await this.ledger.eventsById([id])).find(
      ({ type, stream }) => type === EXPORT && stream === EXPORTS_STREAM,
    );
    const record = event && recordSchema.parse(payloadOf(event));
    if (!record || !(await this.isWithinParty(record.scope, caller)))
      throw new ProbativeError('NOT_FOUND', 'There is no such export. Request one with the mutation requestExport.');
    const cursor = await this.history.readCursor(record.cursor, await this.ledger.cursor());
    const origin = await this.originAt(cursor);
    const streams = await this.streamsAt(record.scope, cursor);
    const spoken = await this.assertMayRead(streams, record.redacted, cursor, caller);
    if (!record.redacted) await this.assertNoneErased(streams, cursor);
    const predicate: Predicate = {
      formatVersion: FORMAT_VERSION,
      rulesRevision: RULES_REVISION,
      reportRevision: REPORT_REVISION,
      exportId: event.id,
      origin,
      shards: cursor.length,
      scope: record.scope,
      exporter: event.submitter,
      asOf: event.receivedAt,
      redacted: record.redacted,
      senders: record.senders,
      streams,
    };
    const checkpoints = await this.notary.checkpoints(cursor);
    const consistency = await Promise.all(
      record.since.map(({ shard, size }) => this.notary.consistencyProof(shard, size, cursor[shard])),
    );
    const { privateKey } = loadSigningKeys(this.config);
    const reading = new Reading(this.log);
    reading.add(spoken.map((stream) => ({ stream })));
    await reading.record(caller.name, `/v1/exports/${event.id}`);
    const cosignatures = new CosignaturesAsOf(this.ledger.db, record.cosignatures);
    const zip = writeBundle(this.ledger, { predicate, checkpoints, consistency, cosignatures }, privateKey);
    return { zip, fileName: fileNameOf(predicate) };
  }

  /** Nothing more is signed under an origin that a restore has ended. */
  private async originAt(cursor: Cursor): Promise<string> {
    const { origin, restores } = await this.ledger.lineage();
    const [last] = await this.ledger.eventsById(restores.slice(-1).map(({ eventId }) => eventId));
    if (!last || last.position < (cursor[last.shard] ?? 0)) return origin;
    throw new ProbativeError('CONFLICT', 'This export is from before a restore. Request a new one.');
  }

  private async isWithinParty(scope: ExportScope, caller: Principal): Promise<boolean> {
    return scope.kind === 'session' ? mayReadSession(this.ledger, caller, scope.id) : !caller.actors;
  }

  /** The read models say which campaigns bear on a release, so they must have reached the cursor. */
  private async streamsAt(scope: ExportScope, cursor: Cursor): Promise<StreamList> {
    await this.projector.caughtUp();
    return streamsOf(this.ledger, scope, cursor);
  }

  /** Gives the streams whose speech the export holds. */
  private async assertMayRead(
    streams: StreamList,
    redacted: boolean,
    cursor: Cursor,
    caller: Principal,
  ): Promise<string[]> {
    if (redacted) return [];
    const spoken = await streamsWithSpeech(this.ledger.db, streams, cursor);
    // What is left of an erased session is guarded as its speech was.
    if (can(caller, 'text') || (spoken.length === 0 && !streams.some(({ name }) => mayHoldSpeech({ stream: name }))))
      return spoken;
    throw new ProbativeError(
      'FORBIDDEN',
      'This export may hold spoken text, which needs the scope "text". Ask for a redacted one (--redact).',
    );
  }

  /** The snapshot would lack both the speech and the erasure that accounts for it. */
  private async assertNoneErased(streams: StreamList, cursor: Cursor): Promise<void> {
    const erased = await streamsErasedSince(this.ledger.db, streams, cursor);
    if (erased.length === 0) return;
    throw new ProbativeError(
      'CONFLICT',
      `Speech in ${listOf(erased)} has been erased since this export. Request a new one.`,
    );
  }
}
