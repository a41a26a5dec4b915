// Breaks a real cluster while it takes writes, then checks its ledger: `--faults N --seed S --sabotage NAME --no-full-disks`.
import { parseArgs } from 'node:util';
import { main } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';

const options = {
  faults: { type: 'string', default: '50' },
  seed: { type: 'string', default: '1' },
  sabotage: { type: 'string' },
  'no-full-disks': { type: 'boolean' },
};

await main(async () => {
  const { faults, seed, sabotage, 'no-full-disks': noFullDisks } = parseArgs({ options }).values;
  if (!/^\d+$/.test(faults)) throw new Error('--faults must be a whole number.');
  await prepare();
  const { runFaults } = await import('./faults/run.js');
  const failures = await runFaults({ count: Number(faults), seed, sabotage, fullDisks: !noFullDisks });
  for (const failure of failures) console.log(`FAILED: ${failure}`);
  if (failures.length === 0) console.log('Passed.');
  process.exit(failures.length > 0 ? 1 : 0);
});
