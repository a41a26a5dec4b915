// Records what each shipped policy decides, for the test that keeps a released name from changing its meaning.
import { writeFileSync } from 'node:fs';
import { FIXTURE, recordOf, shippedPolicies, tuningFiles } from './lib/released-policies.js';

const files = tuningFiles();
const records = shippedPolicies().map((rules) => [rules.name, recordOf(rules, files)]);
writeFileSync(FIXTURE, `${JSON.stringify(Object.fromEntries(records), null, 2)}\n`);
console.log(
  `Recorded ${files.flatMap(({ calls }) => calls).length} calls under ${records.map(([name]) => name).join(', ')}`,
);
