import { existsSync, writeFileSync } from 'node:fs';

/** One history: the witness refused nothing, and a bundle of everything extends all that was signed on the way. */
export async function checkHistory(cluster) {
  const [zip, pins] = [cluster.path('all.zip'), cluster.path('pins.txt')];
  writeFileSync(pins, cluster.pins);
  const unexported = await cluster.cli(['export', '--all', '--redact', '--url', cluster.api.url, '-o', zip]).then(
    () => null,
    ({ stderr }) => `Nothing could be exported: ${stderr}The API's log ends with: ${cluster.api.log}`,
  );
  if (unexported) return [unexported];
  const trusted = [
    '--key',
    cluster.path('operator.key'),
    '--since',
    pins,
    '--witness',
    cluster.path('witness/witness.key'),
  ];
  const refusal = await cluster.cli(['verify', zip, ...trusted]).then(
    () => null,
    ({ stdout, stderr }) => `The last bundle does not verify: ${stdout}${stderr}`,
  );
  const failures = [
    refusal,
    existsSync(cluster.path('witness/refused')) && 'The witness was shown a second history.',
  ].filter(Boolean);
  console.log(`Signed histories: ${failures.length === 0 ? 'one' : 'not shown to be one'}.`);
  return failures;
}
