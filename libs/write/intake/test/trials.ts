import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { REJECTION } from '#lib/domain/events';
import { evaluationOfStream, foldEvaluation, toRows, TRIAL, TRIAL_BLOCK } from '#lib/domain/trials';
import { admit, findFiles, importBatches, importBatchSchema, readBody, readImportBatch } from '#lib/write/intake';

export const FIXTURES = fileURLToPath(new URL('../../../../test/fixtures/trials', import.meta.url));
const LIMITS = { recordBytes: 1024 * 1024, requestBytes: 64 * 1024 * 1024, jsonDepth: 64 };

async function all(batches) {
  const drafts = [];
  for await (const batch of batches) drafts.push(...batch);
  return drafts;
}

function outcomeOf(drafts) {
  const payloads = (type) => drafts.filter((draft) => draft.type === type).map(({ data }) => JSON.parse(data));
  const trials = [...payloads(TRIAL), ...payloads(TRIAL_BLOCK).flatMap((block) => toRows(block))];
  const faults = drafts.filter(({ type }) => type === REJECTION).map(({ details }) => details.fault.message);
  const id = evaluationOfStream(drafts[0]?.stream ?? '');
  const events = admit(drafts, 'test').map((envelope) => ({ ...envelope, conflictsWith: null }));
  const evaluation = id === null ? null : foldEvaluation(id, events).evaluation;
  return { drafts, trials, faults, evaluation, caveats: evaluation?.caveats.map(({ code }) => code) };
}

/** What a request with this body would store. */
export const sent = async (body, hints = {}, limits = {}) =>
  outcomeOf(await all(readBody(Buffer.from(body), hints, { ...LIMITS, ...limits })));

/** What `import` would store. */
export async function imported(paths, trials = {}) {
  const { files, skipped } = await findFiles([paths].flat(), trials);
  const onUnreadable = ({ reason }) => expect(reason).toBeUndefined();
  const drafts = [];
  for await (const batch of importBatches(files, { ...LIMITS, trials, onUnreadable }))
    drafts.push(...(await all(readImportBatch(importBatchSchema.parse(batch), LIMITS))));
  return { ...outcomeOf(drafts), skipped };
}

export async function inFolder(files, use) {
  const folder = mkdtempSync(join(tmpdir(), 'trials-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
