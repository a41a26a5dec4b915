import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDurablePglite } from '#lib/write/ledger';
import { campaignsOfTurns } from '../data.js';
import { compared, rateOf, rounds } from '../figures.js';
import { copyRows, PLAIN_TABLE } from '../turns.js';

async function copyRate(dataDir, lines) {
  const pglite = await openDurablePglite(dataDir);
  await pglite.exec(PLAIN_TABLE);
  const blob = new Blob(copyRows(lines));
  const rate = await rateOf(lines.length, () => pglite.query("copy plain from '/dev/blob'", [], { blob }));
  await pglite.close();
  return rate;
}

export async function measure(bench) {
  const lines = campaignsOfTurns(bench.sizes.turns).flat();
  const file = join(bench.folder, 'turns.ndjson');
  writeFileSync(file, lines.join('\n'));
  const { copy, imported } = await rounds(bench.sizes.repeats, async () => {
    const [plain, store] = ['plain', 'store'].map((name) => join(bench.folder, name));
    const copy = await copyRate(plain, lines);
    await bench.cli(['migrate', '--data-dir', store]);
    const imported = await rateOf(lines.length, async () => {
      const { accepted } = await bench.cli(['import', file, '--data-dir', store]);
      if (accepted !== lines.length) throw new Error(`import stored ${accepted} of ${lines.length} turns.`);
    });
    for (const folder of [plain, store]) rmSync(folder, { recursive: true });
    return { copy, imported };
  });
  return [
    compared('import, embedded, with its start-up', 'a second', imported, 'COPY into PGlite', copy, { atLeast: 0.18 }),
  ];
}
