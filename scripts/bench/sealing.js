import { join } from 'node:path';

/** The setting that gives a store's services a master key. */
export async function masterKey(bench, env) {
  const setting = { PROBATIVE_SPEECH_KEY_FILE: join(bench.folder, `speech-${bench.stores}.key`) };
  await bench.cli(['keys', 'rotate-speech'], { ...env, ...setting });
  return setting;
}
