import type { Erasure, LedgerEvent } from '#lib/domain/events';
import type { VerifierKey } from '#lib/domain/proofs';
import type { Overview } from '../results.js';
import { PATHS, type Predicate } from '../statement.js';
import { sizeOf, type Archive } from './archive.js';
import { checkedEvents } from './check-events.js';
import { FigureCheck, type ReportCheck } from './check-figures.js';
import { checkFiles, checkStatement } from './check-files.js';
import { checkHistory, openPinned, readCheckpoints } from './check-history.js';
import { ErasedEvents } from './erased-events.js';
import { VerificationFault, type FaultCode } from './fault.js';
import type { FigureFault } from './figure-faults.js';
import { byProofs, byWholeTrees } from './inclusion.js';

export { historyRewritten, openPinned, treeExtending } from './check-history.js';

export interface Finding {
  code: FaultCode;
  message: string;
}

export interface Proven extends Omit<Predicate, 'streams'> {
  files: number;
  streams: number;
  events: number;
  withheld: number;
  erasures: Erasure[];
  /** How many pinned checkpoints the trees were shown to extend. */
  pinned: number;
  overview: Overview;
  reportCheck: ReportCheck;
}

/** Integrity and figures are reported apart. Figures mean nothing without integrity, and are then not judged. */
export type Verification =
  | { ok: false; integrity: Finding; figures: null; proven: null }
  | { ok: boolean; integrity: null; figures: FigureFault | null; proven: Proven };

interface Observers {
  /** Given each event whose content is in the bundle. It is proven only if the bundle's integrity then holds. */
  onEvent?: (event: LedgerEvent) => unknown;
  /** Given the report that is drawn from the events, once they are proven. */
  onReport?: (html: string) => unknown;
}

/** Needs no database, server or network. The keys must come from the auditor, never from the bundle. */
export async function verifyBundle(
  open: () => Promise<Archive>,
  keys: VerifierKey[],
  pinnedText?: string,
  { onEvent, onReport }: Observers = {},
): Promise<Verification> {
  try {
    const archive = await open();
    const statement = await checkStatement(archive, keys);
    await checkFiles(archive, statement);
    const { predicate, subject } = statement;
    const checkpoints = await readCheckpoints(archive, predicate, keys);
    const pins = pinnedText === undefined ? [] : openPinned(pinnedText, keys);

    const eventBytes = sizeOf(archive, PATHS.events);
    const inclusion =
      predicate.scope.kind === 'all' ? byWholeTrees(checkpoints, eventBytes) : byProofs(archive, checkpoints);
    const figures = new FigureCheck(archive, predicate);
    const erased = new ErasedEvents(predicate);
    for await (const bundled of checkedEvents(archive, predicate, inclusion)) {
      erased.add(bundled);
      await figures.add(bundled);
      if (bundled.event) onEvent?.(bundled.event);
    }
    erased.finish();
    await checkHistory(archive, pins, checkpoints, inclusion);

    const reportCheck = await figures.finish();
    const { counts, overview } = figures.results;
    const proven = {
      ...predicate,
      files: subject.length,
      ...counts,
      erasures: erased.erasures,
      pinned: pins.length,
      overview,
      reportCheck,
    };
    if (figures.report !== null) onReport?.(figures.report);
    return { ok: !figures.fault, integrity: null, figures: figures.fault, proven };
  } catch (error) {
    if (!(error instanceof VerificationFault)) throw error;
    return { ok: false, integrity: { code: error.code, message: error.message }, figures: null, proven: null };
  }
}
