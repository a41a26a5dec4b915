import { contentHashOf, hashOfLeaf, LEDGER_STREAM, shardOf, type Lineage } from '#lib/domain/events';
import type { BundledEvent } from '#lib/domain/kinds';
import { eventLineSchema, eventOfLine } from '../event-line.js';
import { compareStreams, mayStartLate, PATHS, streamOfScope, type Predicate } from '../statement.js';
import { readLines, type Archive } from './archive.js';
import { parseAt, VerificationFault } from './fault.js';
import type { Inclusion } from './inclusion.js';

function checkStreamList({ streams, scope }: Predicate): void {
  const misplaced = streams.find(({ name }, i) => i > 0 && compareStreams(streams[i - 1]?.name ?? '', name) >= 0);
  if (misplaced)
    throw new VerificationFault(
      'EVENT_OUT_OF_PLACE',
      `The statement lists the stream ${misplaced.name} twice or out of order.`,
    );
  const cut = streams.find(({ name, from = 0 }) => from > 0 && !(scope.kind === 'period' && mayStartLate(name)));
  if (cut) throw new VerificationFault('STREAM_SHORTENED', `The start of the stream ${cut.name} is not in the bundle.`);
  // A release that has only campaigns has no stream of its own.
  const needed = [LEDGER_STREAM, scope.kind === 'release' ? null : streamOfScope(scope)];
  const absent = needed.find((name) => name !== null && !streams.some((stream) => stream.name === name));
  if (absent) throw new VerificationFault('STREAM_SHORTENED', `The stream ${absent} is not in the bundle.`);
}

function checkContent({ leaf, event }: BundledEvent, place: string): void {
  if (event && contentHashOf(event) !== leaf.contentHash) {
    throw new VerificationFault(
      'EVENT_CHANGED',
      `${place}: the content of event ${leaf.id} is not what its leaf commits to.`,
    );
  }
}

/** Without this, a whole shard could be left out of a bundle that claims to hold everything. */
export function checkedLineage(lineage: Lineage | null, { origin, shards }: Predicate): Lineage {
  if (lineage?.origin === origin && lineage.shards === shards) return lineage;
  throw new VerificationFault(
    'LEDGER_INCOMPLETE',
    `The ledger's own events do not give the origin and the ${shards} shards that were signed.`,
  );
}

/** Each event, once it is known to be the next of a signed stream and to have no other content than its leaf commits to. */
export async function* checkedEvents(
  archive: Archive,
  predicate: Predicate,
  inclusion: Inclusion,
): AsyncGenerator<BundledEvent, void> {
  checkStreamList(predicate);
  const lines = readLines(archive, PATHS.events);
  let number = 0;
  for (const { name, length, from = 0 } of predicate.streams) {
    const shard = shardOf(name, predicate.shards);
    let previous = -1;
    for (let expected = from; expected < length; expected++) {
      const place = `${PATHS.events} line ${++number}`;
      const { value: line } = await lines.next();
      const bundled = line && eventOfLine(parseAt(place, eventLineSchema, line));
      if (!bundled || (bundled.leaf.stream !== name && expected > from)) {
        throw new VerificationFault(
          'STREAM_SHORTENED',
          `${place}: ${name} ends after ${expected} events, and ${length} were signed.`,
        );
      }
      const { stream, streamPosition } = bundled.leaf;
      if (stream !== name || streamPosition !== expected || bundled.shard !== shard) {
        const message = `${place} should be position ${expected} of ${name} in shard ${shard}, and is position ${streamPosition} of ${stream} in shard ${bundled.shard}`;
        throw new VerificationFault('EVENT_OUT_OF_PLACE', `${message}: an event was removed, added or reordered.`);
      }
      // Otherwise one event could be swapped for another that was appended to the tree later.
      if (bundled.position <= previous) {
        throw new VerificationFault(
          'EVENT_OUT_OF_PLACE',
          `${place}: event ${bundled.leaf.id} was recorded before the event that it follows in ${name}.`,
        );
      }
      previous = bundled.position;
      checkContent(bundled, place);
      await inclusion.check(bundled, hashOfLeaf(bundled.leaf), place);
      yield bundled;
    }
  }
  if (!(await lines.next()).done) {
    throw new VerificationFault(
      'EVENT_OUT_OF_PLACE',
      `${PATHS.events} line ${number + 1} is past the end of the signed streams: an event was added.`,
    );
  }
  await inclusion.finish();
}
