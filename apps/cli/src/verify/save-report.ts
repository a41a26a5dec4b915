import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { saveFile } from '../save-file.js';

/** It may show speech. */
const PRIVATE = 0o600;

/** Writes the report that the verifier drew, and gives its path. Evidence is often kept where nothing can be written. */
export async function saveReport(html: string, bundle: string, named?: string): Promise<string> {
  const save = (path: string): Promise<string> => saveFile(path, html, PRIVATE).then(() => path);
  if (named !== undefined) return save(named);
  const beside = `${bundle.replace(/\.zip$/i, '')}.verified.html`;
  return save(beside).catch(async () => save(join(await mkdtemp(join(tmpdir(), 'probative-')), basename(beside))));
}
