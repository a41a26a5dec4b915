import { basename, dirname } from 'node:path';
import { campaignFileKind, originalName } from '#lib/domain/campaigns';
import { isYamlName, mayBeProbativeYaml } from '#lib/write/formats';
import { isRecognised } from '../recognise.js';
import { firstRecords, PEEK_LIMITS } from './first-records.js';
import type { Candidate } from './walk.js';

const SAMPLED_RECORDS = 50;
/** A file with no record may still hold a BOM, blank lines or a gzip header. */
const MAYBE_EMPTY_BYTES = 128;
const EMPTY = 'holds no records';

/** What a harness leaves beside its evidence. A shell glob names these too, so naming one does not send it. */
function byProduct(location: string): string | null {
  const name = originalName(location);
  if (name.toLowerCase() === 'f3-peer-a2a.json') return 'a peer probe, which no verdict uses';
  if (basename(dirname(location)) === 'baselines') return "one node's baseline; a2a-baseline.json holds them all";
  if (/\.log$/i.test(name)) return 'a log';
  return /\.(html?|md)$/i.test(name) ? 'a page or narrative' : null;
}

/** Why a file is not sent, or null if it is. */
export async function skipReason(
  { path, read, location, named, size }: Candidate,
  file: string,
): Promise<string | null> {
  if (!named && basename(location).startsWith('.')) return 'a hidden file';
  const known = campaignFileKind(file) !== null;
  const reason = known ? null : byProduct(location);
  if (reason !== null) return reason;
  if (known || named) {
    return size <= MAYBE_EMPTY_BYTES && (await firstRecords(path, file, 1))?.length === 0 ? EMPTY : null;
  }
  if (isYamlName(file))
    return (await mayBeProbativeYaml(read())) ? null : 'YAML whose kind does not start with "probative."';
  if (!/\.(json|jsonl|ndjson|vcon)(\.gz)?$/i.test(file)) return 'not a JSON, NDJSON or YAML file';
  const records = await firstRecords(path, file, SAMPLED_RECORDS);
  if (records === null || records.some((record) => isRecognised(record, { file }, PEEK_LIMITS.jsonDepth))) return null;
  return records.length === 0 ? EMPTY : 'does not start with a known kind of evidence; name the file to send it anyway';
}
