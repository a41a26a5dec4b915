import { senderOfStream } from '#lib/domain/senders';
import { originsOf, REJECTION, type Erasure, type LedgerEvent, type Restore } from '#lib/domain/events';
import type { Checkpoint, NamedKey, VerifierKey } from '#lib/domain/proofs';
import type { Overview } from '../results.js';
import { PATHS, type Predicate } from '../statement.js';
import { sizeOf, type Archive } from './archive.js';
import { checkedEvents, checkedLineage } from './check-events.js';
import { FigureCheck, type ReportCheck } from './check-figures.js';
import { checkFiles, checkStatement } from './check-files.js';
import { followsPins, judgePins, otherOrigins, readCheckpoints } from './check-history.js';
import { ErasedEvents } from './erased-events.js';
import { ExpectedCalls, type CallAccount } from './expected-calls.js';
import { VerificationFault, type FaultCode } from './fault.js';
import type { FigureFault } from './figure-faults.js';
import { byProofs, byWholeTrees, completeSince, type Inclusion } from './inclusion.js';
import { WitnessedTimes, type Witnessing } from './witnessed-times.js';
import { WitnessedTrees } from './witnessed-trees.js';

export interface Finding {
  code: FaultCode;
  message: string;
}

export interface Proven extends Omit<Predicate, 'streams' | 'senders'> {
  files: number;
  streams: number;
  events: number;
  withheld: number;
  rejections: number;
  erasures: Erasure[];
  /** How many pinned checkpoints the trees were shown to extend. */
  pinned: number;
  /** Whether it is of a period that begins no later than the auditor's pins of every shard. */
  followsPins: boolean;
  /** Ledgers that the auditor's keys name, and that this one has never been. */
  otherOrigins: string[];
  /** Senders that have events in the bundle, and no account of their gaps. */
  unstatedSenders: string[];
  overview: Overview;
  reportCheck: ReportCheck;
}

/** Known as soon as the events are proven, even if a pin then fails. */
export interface History {
  restores: Restore[];
  /** `holds` is null where the bundle has no proof either way. */
  pins: (Omit<Checkpoint, 'root'> & { holds: boolean | null })[];
}

/** Each part is reported apart. The others mean nothing without integrity, and are then not judged. */
export type Verification = { history: History | null } & (
  | { ok: false; integrity: Finding; figures: null; proven: null; witnessing: null; calls: null }
  | {
      ok: boolean;
      integrity: null;
      figures: FigureFault | null;
      proven: Proven;
      witnessing: Witnessing | null;
      calls: CallAccount | null;
    }
);

/** What the auditor brings. None of it may come from the bundle. */
export interface Trusted {
  keys: VerifierKey[];
  pins?: Checkpoint[];
  witnesses?: NamedKey[];
  /** All the witnesses, unless given. */
  quorum?: number;
  callIds?: string[];
}

interface Observers {
  /** Given each event whose content is in the bundle. It is proven only if the bundle's integrity then holds. */
  onEvent?: (event: LedgerEvent) => unknown;
  /** Given the report that is drawn from the events, once they are proven. */
  onReport?: (html: string) => unknown;
}

/** Whether the checks that the auditor asked for, beside integrity and figures, hold. */
export const meetsDemands = ({ witnessing, calls }: Pick<Verification, 'witnessing' | 'calls'>): boolean =>
  !witnessing?.fault && !calls?.missing.length && !calls?.rejected.length;

function inclusionOf(archive: Archive, { scope }: Predicate, checkpoints: Checkpoint[]): Inclusion {
  const eventBytes = sizeOf(archive, PATHS.events);
  if (scope.kind === 'all') return byWholeTrees(checkpoints, eventBytes);
  const proofs = byProofs(archive, checkpoints);
  return scope.kind === 'period' ? completeSince(scope.since, checkpoints, proofs) : proofs;
}

/** Needs no database, server or network. */
export async function verifyBundle(
  open: () => Promise<Archive>,
  { keys, pins = [], witnesses, quorum, callIds }: Trusted,
  { onEvent, onReport }: Observers = {},
): Promise<Verification> {
  let history: History | null = null;
  try {
    const archive = await open();
    const statement = await checkStatement(archive, keys);
    await checkFiles(archive, statement);
    const { predicate, subject } = statement;
    const checkpoints = await readCheckpoints(archive, predicate, keys);

    const inclusion = inclusionOf(archive, predicate, checkpoints);
    const figures = new FigureCheck(archive, predicate);
    const erased = new ErasedEvents(predicate);
    const times = witnesses && new WitnessedTimes(await WitnessedTrees.read(archive, checkpoints, witnesses, quorum));
    const expected = callIds && new ExpectedCalls(callIds);
    let rejections = 0;
    for await (const bundled of checkedEvents(archive, predicate, inclusion)) {
      erased.add(bundled);
      times?.add(bundled);
      expected?.add(bundled.leaf);
      if (bundled.leaf.type === REJECTION) rejections++;
      await figures.add(bundled);
      if (bundled.event) onEvent?.(bundled.event);
    }
    erased.finish();

    const lineage = checkedLineage(figures.results.lineage, predicate);
    const faults = await judgePins(archive, pins, checkpoints, inclusion, lineage);
    history = {
      restores: lineage.restores,
      pins: pins.map(({ root, ...pin }, i) => ({
        ...pin,
        holds: faults[i]?.code === 'NO_CONSISTENCY_PROOF' ? null : !faults[i],
      })),
    };
    const fault = faults.find((each) => each?.code === 'HISTORY_REWRITTEN') ?? faults.find(Boolean);
    if (fault) throw fault;

    const reportCheck = await figures.finish();
    const { counts, overview, grounds } = figures.results;
    const { senders, ...stated } = predicate;
    const proven = {
      ...stated,
      files: subject.length,
      ...counts,
      rejections,
      erasures: erased.erasures,
      pinned: pins.length,
      otherOrigins: otherOrigins(keys, originsOf(lineage)),
      unstatedSenders: predicate.streams
        .flatMap(({ name }) => senderOfStream(name) ?? [])
        .filter((id) => !overview.senders.some((sender) => sender.id === id)),
      followsPins: followsPins(predicate.scope, pins, predicate.shards),
      overview,
      reportCheck,
    };
    if (figures.report !== null) onReport?.(figures.report);
    const demands = { witnessing: times?.finish(grounds) ?? null, calls: expected?.finish() ?? null };
    const ok = !figures.fault && meetsDemands(demands);
    return { ok, integrity: null, figures: figures.fault, proven, history, ...demands };
  } catch (error) {
    if (!(error instanceof VerificationFault)) throw error;
    const integrity = { code: error.code, message: error.message };
    return { ok: false, integrity, figures: null, proven: null, history, witnessing: null, calls: null };
  }
}
