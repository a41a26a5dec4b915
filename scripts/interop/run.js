// `npm run test:interop`: code that others wrote must accept the CLI's real output, and refuse it once it is altered.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main, onExit, ROOT } from '../lib/lifecycle.js';
import { prepare } from '../lib/prepare.js';
import { installPythonPackage } from '../lib/python.js';
import * as alter from './alterations.js';
import { buildChecker } from './go-tools.js';
import { makeOutput } from './make-output.js';
import { checkWitnesses } from './witnesses.js';

const HERE = join(ROOT, 'scripts/interop');

async function goChecker(events) {
  const program = await buildChecker('proofs');
  return {
    name: "Go's note and tlog",
    command: [program, 'operator.key', 'pinned.txt', 'unpacked'],
    expect(output) {
      const { consistency, ...counts } = JSON.parse(output);
      assert.deepEqual(counts, { keys: 2, checkpoints: 4, inclusion: events });
      assert.ok(consistency > 0, 'No consistency proof was checked.');
    },
    refusals: {
      keyId: /refused a verifier key/,
      treeSize: /refused a checkpoint: invalid signature/,
      leaf: /refused an inclusion proof/,
      inclusionProof: /refused an inclusion proof/,
      consistencyProof: /refused a consistency proof/,
    },
  };
}

async function pythonChecker() {
  const bin = await installPythonPackage('securesystemslib', '1.6.0', '[crypto]');
  return {
    name: 'securesystemslib',
    command: [join(bin, 'python'), join(HERE, 'check_envelope.py'), 'operator.pem', 'unpacked/statement.dsse.json'],
    expect: (output) => assert.match(output, /in-toto\.io\/Statement\/v1/),
    refusals: { statement: /refused the envelope/, wrongKey: /refused the envelope/ },
  };
}

function recipeChecker() {
  const page = readFileSync(join(ROOT, 'docs/auditing.md'), 'utf8');
  const [, recipe] = /^## Checking with stock tools$[^]*?^```sh\n([^]*?)^```$/m.exec(page) ?? [];
  assert.ok(recipe, 'docs/auditing.md has no recipe under "Checking with stock tools".');
  return {
    name: 'the recipe in docs/auditing.md',
    // The recipe starts from the zip.
    repack: true,
    command: ['sh', '-c', recipe],
    expect: (output) => assert.match(output, /Signature Verified Successfully[^]*events\.ndjson: OK/),
    refusals: {
      statement: /Signature Verification Failure/,
      wrongKey: /Signature Verification Failure/,
      leaf: /events\.ndjson: FAILED/,
      addedFile: /> results\/more\.json/,
    },
  };
}

function runOnCopy({ command: [program, ...args], repack }, original, alteration) {
  const copy = mkdtempSync(`${original}-`);
  cpSync(original, copy, { recursive: true });
  alteration?.(copy);
  if (repack && alteration) {
    rmSync(join(copy, 'export.zip'));
    execFileSync('zip', ['-qrD', '../export.zip', '.'], { cwd: join(copy, 'unpacked') });
  }
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: copy, encoding: 'utf8' });
  if (error) throw error;
  return { status, stdout, said: `${stdout}${stderr}` };
}

await main(async () => {
  await prepare();
  const scratch = mkdtempSync(join(tmpdir(), 'probative-interop-'));
  onExit(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const folder = join(scratch, 'auditor');
  mkdirSync(folder);
  const events = await makeOutput(folder, join(scratch, 'data'));

  for (const checker of [await goChecker(events), await pythonChecker(), recipeChecker()]) {
    const { status, stdout, said } = runOnCopy(checker, folder);
    assert.equal(status, 0, `${checker.name} refused the real output:\n${said}`);
    checker.expect(stdout);
    console.log(`${checker.name}: accepted the real output. ${stdout.split('\n')[0]}`);
    for (const [name, reason] of Object.entries(checker.refusals)) {
      const altered = runOnCopy(checker, folder, alter[name]);
      assert.ok(altered.status !== 0 && reason.test(altered.said), `${checker.name} missed ${name}:\n${altered.said}`);
      console.log(`${checker.name}: refused the alteration ${name}.`);
    }
  }
  await checkWitnesses(join(scratch, 'witnessed'));
  console.log('Passed.');
});
