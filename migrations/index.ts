import type { Migration } from 'kysely';
import { ledger } from './0001-ledger.js';
import { topic } from './0002-topic.js';
import { decisions } from './0003-decisions.js';
import { apiKeys } from './0004-api-keys.js';
import { signedCheckpoints } from './0005-signed-checkpoints.js';
import { trackerSync } from './0006-tracker-sync.js';
import { keyEvents } from './0007-key-events.js';
import { projectionCursors } from './0008-projection-cursors.js';
import { vault } from './0009-vault.js';
import { restores } from './0010-restores.js';
import { newestFirst } from './0011-newest-first.js';
import { unfinishedWork } from './0012-unfinished-work.js';

/** Applied in the order of their names. A released one never changes. Read models have none: they are rebuilt. */
export const migrations: Record<string, Migration> = {
  '0001-ledger': ledger,
  '0002-topic': topic,
  '0003-decisions': decisions,
  '0004-api-keys': apiKeys,
  '0005-signed-checkpoints': signedCheckpoints,
  '0006-tracker-sync': trackerSync,
  '0007-key-events': keyEvents,
  '0008-projection-cursors': projectionCursors,
  '0009-vault': vault,
  '0010-restores': restores,
  '0011-newest-first': newestFirst,
  '0012-unfinished-work': unfinishedWork,
};
