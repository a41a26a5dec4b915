import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file that ships in the package. */
export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('#package')), path);
}
