import { listOf, type JsonObject } from '#lib/domain/events';
import type { Utterance } from './call.js';
import { isBlank, keysFor, squash, TURN_NAMES } from './members.js';

type Role = Utterance['speaker'] | 'unspoken';

const AI = [
  'agent',
  'bot',
  'assistant',
  'ai',
  'aiagent',
  'aiassistant',
  'virtualagent',
  'virtualassistant',
  'voicebot',
];
const ROLES = new Map<string, Role>([
  ...AI.map((name) => [name, 'agent'] as const),
  ...['caller', 'user', 'human', 'customer'].map((name) => [name, 'caller'] as const),
]);
const UNSPOKEN = /^(system|developer|(tool|function)(call|use)?(s|result|output|response|invocation)?)$/;
const REMEDY = 'Name the AI with --ai-speaker NAME, or ?ai_speaker=NAME';

function roleOf(name: unknown): Role | undefined {
  if (typeof name !== 'string') return undefined;
  const word = squash(name);
  return word === 'unknown' ? null : UNSPOKEN.test(word) ? 'unspoken' : ROLES.get(word);
}

const speakerKeys = keysFor(TURN_NAMES.speaker);
const isWord = (name: unknown): name is string | number => typeof name === 'string' || typeof name === 'number';

const LABEL = /^(speaker|spk|channel|ch|party|participant)?[ _-]?(\d\d?|[a-z]):?$/i;

/** Only these are quoted, since anyone who may read sees a fault. A name may be a patient's, and a shifted cell may hold speech. */
const isLabel = (name: unknown): boolean => isWord(name) && LABEL.test(String(name));

/** Who spoke each turn. They are read together, since who is the AI decides who the others are. */
export function rolesOf(
  turns: JsonObject[],
  aiSpeaker: string | undefined,
  report: (turn: number, key: string, message: string) => void,
): Role[] {
  const isAi = (name: unknown): boolean =>
    aiSpeaker !== undefined && isWord(name) && squash(String(name)) === squash(aiSpeaker);
  const given = turns.map((turn) => {
    const keys = speakerKeys(turn).filter((key) => !isBlank(turn[key]));
    // A person's name may stand beside a role.
    const key = keys.find((each) => isAi(turn[each])) ?? keys.find((each) => roleOf(turn[each])) ?? keys[0];
    return key === undefined ? { key: '', name: null, role: null } : { key, name: turn[key], role: roleOf(turn[key]) };
  });
  const isNamed = given.some(({ name }) => isAi(name));
  const hasAi = isNamed || given.some(({ role }) => role === 'agent');
  const labels = given.flatMap(({ role, name }) => (role === undefined && isLabel(name) ? `"${String(name)}"` : []));
  const cause =
    aiSpeaker === undefined
      ? `must be "agent" (the AI) or "caller"${labels.length > 0 ? `, not ${listOf(labels)}` : ''}`
      : `the AI is said to be ${JSON.stringify(aiSpeaker)}, and no speaker of this call has that name`;
  const firstHeard = given.findIndex(({ role }) => role === 'caller');

  return given.map(({ key, name, role }, i) => {
    if (isAi(name)) return 'agent';
    // Some transcripts call the AI "system". Leaving its words out would give a clean call.
    if (role === 'unspoken' && !hasAi && firstHeard !== -1 && i > firstHeard && squash(String(name)) === 'system')
      report(i, key, `"system" answers the caller, and may be the AI or a prompt. ${REMEDY}`);
    if (role !== undefined) return isNamed && role === 'agent' ? 'caller' : role;
    if (!isWord(name)) report(i, key, 'must be "agent" (the AI) or "caller"');
    else if (aiSpeaker === undefined || !hasAi) report(i, key, `${cause}. ${REMEDY}`);
    return 'caller';
  });
}
