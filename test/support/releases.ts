import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mapValues } from 'es-toolkit';
import { KNOWN_MASTER_KEY, knownApiKey } from '../../scripts/freeze/known-secrets.js';

const FOLDER = fileURLToPath(new URL('../fixtures/releases', import.meta.url));

/** Each is `{ version, path, why }`: one figure of that version that was wrong, and is now given otherwise. */
const corrected = JSON.parse(readFileSync(join(FOLDER, 'corrected-answers.json'), 'utf8'));

function frozenRelease(version) {
  const path = (name) => join(FOLDER, version, name);
  const text = (name) => readFileSync(path(name), 'utf8');
  const lines = (name) =>
    text(name)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const records = (name) =>
    lines(name).map((line) => ({
      ...line,
      value: line.value === null ? null : Buffer.from(line.value, line.encoding),
    }));
  const corrections = corrected.filter((each) => each.version === version && each.why).map(({ path }) => path);
  const { apiKeyIds, ...facts } = JSON.parse(text('release.json'));
  const secrets = apiKeyIds && { apiKeys: mapValues(apiKeyIds, knownApiKey), masterKey: KNOWN_MASTER_KEY };
  return { version, path, text, lines, records, corrections, ...facts, ...secrets };
}

/** What `npm run freeze` kept of each released version. */
export const releases = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => frozenRelease(name));

/** Sentences for people, which a later version may word otherwise. */
const PROSE = /\.(message|explanation)$/;

/** Where an answer no longer says what it said. It may have gained members. */
export function changesIn(before, now, path) {
  if (typeof before === 'string' && typeof now === 'string' && PROSE.test(path)) return [];
  const bothNested = [before, now].every((value) => typeof value === 'object' && value !== null);
  if (!bothNested || (Array.isArray(before) && before.length !== now.length))
    return before === now ? [] : [{ path, before, now }];
  return Object.keys(before).flatMap((key) => changesIn(before[key], now[key], `${path}.${key}`));
}
