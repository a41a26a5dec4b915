import type { KeyObject } from 'node:crypto';
import type { Readable } from 'node:stream';
import {
  bundleEvent,
  ErasedEvents,
  formatEventLine,
  PATHS,
  PREDICATE_TYPE,
  Results,
  STATEMENT_TYPE,
  type Predicate,
  type Statement,
} from '#lib/domain/verifier';
import { TreeReader, type Ledger } from '#lib/write/ledger';
import { signStatement, type SignedCheckpoint } from '#lib/domain/proofs';
import type { CosignaturesAsOf } from '#lib/read/projections';
import { inBase64, type ConsistencyProof } from './notary.js';
import { eventsOf } from './snapshot.js';
import { WitnessedCheckpoints } from './witnessed-checkpoints.js';
import { ZipWriter } from './zip-writer.js';

interface BundleContents {
  predicate: Predicate;
  checkpoints: SignedCheckpoint[];
  consistency: ConsistencyProof[];
  cosignatures: CosignaturesAsOf;
}

/** Spools each batch's results and proofs on the way. A bundle of everything needs no proofs: it holds the whole trees. */
async function* eventLines(
  ledger: Ledger,
  writer: ZipWriter,
  { predicate, checkpoints, cosignatures }: BundleContents,
): AsyncGenerator<string> {
  const results = new Results(predicate);
  const erased = new ErasedEvents(predicate);
  const trees = new TreeReader(ledger.db);
  const witnessed = new WitnessedCheckpoints(cosignatures, trees, checkpoints);
  for await (const events of eventsOf(ledger, predicate.streams)) {
    const bundled = events.map((event) => bundleEvent(event, predicate.redacted));
    for (const event of bundled) erased.add(event);
    await writer.spool(bundled.flatMap((event) => results.add(event)));
    await writer.spool(await witnessed.covering(events));
    if (predicate.scope.kind !== 'all') {
      const proofs = await trees.inclusionProofs(
        events.map(({ shard, position }) => ({ shard, position, size: checkpoints[shard]?.size ?? 0 })),
      );
      await writer.spool(
        proofs.map((proof) => ({ path: PATHS.inclusion, text: `${JSON.stringify(inBase64(proof))}\n` })),
      );
    }
    yield bundled.map(formatEventLine).join('');
  }
  // A session may be erased while its bundle is written, which must then fail here and not in an auditor's hands.
  erased.finish();
  await writer.spool(await results.finish());
  await writer.spool([{ path: PATHS.report, text: await results.report() }]);
  await writer.spool(await witnessed.finish());
}

/** The bundle's zip, made as it is read. The signed statement comes last, since it lists every other file. */
export function writeBundle(ledger: Ledger, contents: BundleContents, privateKey: KeyObject): Readable {
  const { predicate } = contents;
  const writer = new ZipWriter(new Date(predicate.asOf));
  return writer.start(async () => {
    await writer.stream(PATHS.events, eventLines(ledger, writer, contents));
    const consistency = contents.consistency.map(({ hashes, ...sizes }) => ({ ...sizes, proof: hashes }));
    await writer.spool([{ path: PATHS.consistency, text: `${JSON.stringify(consistency)}\n` }]);

    const statement: Statement = {
      _type: STATEMENT_TYPE,
      subject: writer.close(),
      predicateType: PREDICATE_TYPE,
      predicate,
    };
    writer.addLast(PATHS.statement, JSON.stringify(signStatement(Buffer.from(JSON.stringify(statement)), privateKey)));
  });
}
