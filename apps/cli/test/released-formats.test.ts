// What a released version wrote, read without a store. CONTRIBUTING.md says what to do if this fails.
import { readdirSync, readFileSync } from 'node:fs';
import { openPinned, verifyBundle } from '#lib/domain/verifier';
import { envelopeOfRecord, leafHashOf } from '#lib/domain/events';
import { EMBEDDED_POSTGRES } from '#lib/write/ledger';
import { parseVerifierKeys } from '#lib/domain/proofs';
import { releases } from '../../../test/support/releases.js';
import { openZip } from '../src/verify/zip-archive.js';

const ROOT = new URL('../../../', import.meta.url);
const NOT_FROZEN = {
  'probative.events': 'It is the name of the Kafka topic, and no type of event.',
  'probative.sealing': 'It is a setting of a transaction, and no type of event.',
};

function typesInSource() {
  const sources = ['apps', 'libs'].flatMap((folder) =>
    readdirSync(new URL(folder, ROOT), { recursive: true })
      .filter((path) => /[\\/]src[\\/].*\.ts$/.test(path))
      .map((path) => readFileSync(new URL(`${folder}/${path}`, ROOT), 'utf8')),
  );
  return new Set(sources.join().match(/(?<=')probative(\.[a-z-]+)+(?=')/g));
}

test('some release holds each type of event', () => {
  const frozen = releases.flatMap((release) =>
    release.lines('kafka-records.ndjson').map(({ headers }) => headers.ce_type),
  );
  expect(typesInSource()).toEqual(new Set([...frozen, ...Object.keys(NOT_FROZEN)]));
});

describe.each(releases)('of $version', (release) => {
  test.each([
    ['full.zip', false],
    ['redacted.zip', true],
  ])('%s is intact, and differs only in the figures that are listed as corrected', async (name, redacted) => {
    const keys = parseVerifierKeys(release.text('operator.key'));
    const pins = openPinned(release.text('earlier.checkpoints'), keys);
    const drawn = [];
    const { integrity, figures, proven } = await verifyBundle(
      () => openZip(release.path(name)),
      { keys, pins },
      {
        onReport: (html) => drawn.push(html),
      },
    );
    expect(integrity).toBeNull();
    expect(figures?.code ?? 'RULES_CHANGED').toBe('RULES_CHANGED');
    const differing = (figures?.differences ?? []).map(({ file, path, line }) => `${name} ${file} ${path ?? line}`);
    expect(differing).toEqual(release.corrections.filter((path) => path.startsWith(`${name} `)));
    const withholds = redacted || release.lines('kafka-records.ndjson').some(({ opensTo }) => opensTo === null);
    expect([proven.pinned, proven.withheld > 0, drawn.length]).toEqual([release.shards.length, withholds, 1]);
  });

  test("other producers' Kafka records become the same events, so that a refill gives the same trees", () => {
    for (const { becomes, ...record } of release.records('kafka-foreign.ndjson')) {
      const envelope = envelopeOfRecord(record, release.shards.length);
      const leafHash = leafHashOf({ ...envelope, streamPosition: 0, conflictsWith: null }).toString('hex');
      expect({ type: envelope.type, fault: envelope.details.fault?.message, leafHash }).toEqual(becomes);
    }
  });

  test('the data folder is of a Postgres that the embedded store opens', () => {
    if (release.embeddedPostgres === EMBEDDED_POSTGRES) return;
    throw new Error(
      `Version ${release.version} wrote data folders with Postgres ${release.embeddedPostgres}, which ${EMBEDDED_POSTGRES} cannot open. ` +
        'Keep the earlier PGlite under an alias, have openEmbedded copy such a folder into a new one, and test that in place of this.',
    );
  });
});
