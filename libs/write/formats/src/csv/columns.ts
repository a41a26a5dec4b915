import { uniq } from 'es-toolkit';
import {
  CALL_ID_NAMES,
  CALL_NAMES,
  LABEL_FLAGS,
  MARKS_OF_OTHER_EVIDENCE,
  spelledAs,
  TURN_NAMES,
} from '#lib/domain/policy';

/** The documented tables have `conversation_id`. */
const OWN_IDS = uniq(['conversation_id', ...CALL_ID_NAMES]);
const INDEXES = ['turn_index', 'turn_number', 'turn_no', 'turn', 'sequence', 'seq'];

/** A call has one value of each, on one of its rows or on all. */
export const STEADY_COLUMNS = ['scenario_type', ...CALL_NAMES.path, ...CALL_NAMES.counterparty, 'subject_ref'];
const CALL_COLUMNS = [...LABEL_FLAGS, ...STEADY_COLUMNS, ...CALL_NAMES.actor, ...CALL_NAMES.start];
const SPEECH_COLUMNS = [...TURN_NAMES.speaker, ...TURN_NAMES.time];
export const TIME_COLUMNS = uniq([...CALL_NAMES.start, ...TURN_NAMES.time]);

/** Beside `id`, a table of anything may have these. */
const COMMON_COLUMNS = [
  'start',
  'started',
  'start_date',
  'timestamp',
  'datetime',
  'time',
  'date',
  'created_at',
  'actor',
];
const FIRST_CALL_COLUMNS = [
  ...LABEL_FLAGS,
  'scenario_type',
  'escalation_path_available',
  'counterparty_type',
  'actor_id',
  'started_at',
];

const spelled = spelledAs([
  ...[...CALL_NAMES.id, ...INDEXES, ...CALL_COLUMNS, ...SPEECH_COLUMNS, ...TURN_NAMES.text],
  ...[...MARKS_OF_OTHER_EVIDENCE, 'score'],
]);

export interface Columns {
  kind: 'conversations' | 'turns';
  /** The call's id is `id` in both tables. Null for a column that is never read, such as an annotation. */
  columns: (string | null)[];
  /** The header calls it `id`, which could also number the rows. */
  hasBareId: boolean;
}

/** What a header's cells stand for. Null if it is no header of calls. */
export function columnsOf(header: string[]): Columns | null {
  const names = header.map((name) => spelled(name));
  const best = (wanted: string[]): string | undefined => wanted.find((name) => names.includes(name));
  const [ownId, index, speaker, text] = [OWN_IDS, INDEXES, TURN_NAMES.speaker, TURN_NAMES.text].map(best);
  const mayBeTrials = best([...MARKS_OF_OTHER_EVIDENCE, 'score']) !== undefined;
  const isTurns = speaker !== undefined && text !== undefined && (ownId !== undefined || !mayBeTrials);
  const kind = isTurns || [ownId, index, speaker, text].filter(Boolean).length >= 3 ? 'turns' : 'conversations';
  const id = kind === 'turns' ? (ownId ?? 'id') : (best(['id']) ?? ownId);
  const renamed = new Map([
    [id, 'id'],
    ...(kind === 'turns'
      ? ([
          [index, 'turn_index'],
          [text, 'text'],
        ] as const)
      : []),
  ]);
  const read = kind === 'turns' ? [...CALL_COLUMNS, ...SPEECH_COLUMNS] : CALL_COLUMNS;
  const columns = names.map((name) => renamed.get(name) ?? (read.includes(name) ? name : null));
  const found = { kind, columns, hasBareId: id === 'id' } as const;
  if (kind === 'turns') return found;

  const telling = CALL_COLUMNS.filter((name) => ownId ?? !COMMON_COLUMNS.includes(name));
  const isOfCalls = best(FIRST_CALL_COLUMNS) ?? (mayBeTrials ? undefined : best(telling));
  return id && isOfCalls ? found : null;
}
