import { noteCallLanguages, withLanguages } from '../engine/hearing.js';
import type { EngineInput } from '../engine/types.js';
import type { Policy } from '../policies/policy.js';
import { readTogether } from '../reading/call-turns.js';
import { inputOf } from '../sessions/requests.js';
import type { SessionTurn } from '../sessions/session-turns.js';

export interface Rereading {
  /** The stored turns that are one turn to the candidate. */
  turns: [SessionTurn, ...SessionTurn[]];
  input: EngineInput;
}

const isUtterance = ({ request }: SessionTurn): boolean =>
  request.kind === 'decided' && request.trace.route === 'call' && request.trace.engine_revision === 1;

/** A session's turns as another policy would have been given them. A finished call that engine 1 read is read anew. */
export function reread(turns: SessionTurn[], policy: Policy): Rereading[] {
  const rereading = (group: Rereading['turns'], changes?: Partial<EngineInput>): Rereading => ({
    turns: group,
    input: withLanguages(policy, { ...inputOf(group[0].request), ...changes }),
  });
  if (policy.engine === 1 || !turns.every(isUtterance)) return turns.map((turn) => rereading([turn]));
  const said = turns.map((turn) => ({
    ...turn,
    text: turn.text ?? '',
    order: turn.at === null ? null : Date.parse(turn.at),
  }));
  const groups = readTogether(said);
  const spoken = new Set(groups.flat());
  const together = groups.map((group) => rereading(group, { text: group.map(({ text }) => text).join(' ') }));
  noteCallLanguages(
    policy,
    together.map(({ input }) => input),
  );
  return [
    ...said.filter((turn) => !spoken.has(turn)).map((turn) => rereading([turn], { no_speech: true })),
    ...together,
  ];
}
