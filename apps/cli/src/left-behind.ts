import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ApiKeys } from '#lib/access';
import type { Config } from '#lib/config';
import type { Database } from '#lib/ledger';

interface Move {
  from: string;
  source: Database;
  target: Database;
  config: Config;
}

/** A move carries only events. These lines say what else the source has and the target lacks. */
export async function leftBehind({ from, source, target, config }: Move): Promise<string[]> {
  const notes: string[] = [];
  if ((await new ApiKeys(source).anyExists()) && !(await new ApiKeys(target).anyExists())) {
    notes.push(
      'API keys are not moved. Make new ones with `probative keys create`, and give them to your clients.' +
        (config.oidcIssuer === undefined ? ' Until the first, the cluster is open to anyone on its machine.' : ''),
    );
  }
  const sourceKey = join(from, 'signing.key');
  const hasKey = config.signingKeyFile !== undefined && existsSync(config.signingKeyFile);
  if (existsSync(sourceKey) && !hasKey) {
    notes.push(
      `The signing key is not moved. Copy ${resolve(sourceKey)}, and set PROBATIVE_SIGNING_KEY_FILE to the copy for the api service.`,
    );
  }
  return notes;
}
