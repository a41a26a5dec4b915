// A key that is bound to actors is one party's. This file says what is a party's own; `party-rules.ts` in the API and
// the guard of routes say what it may ask.
import { partition, uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import {
  groupBy,
  isSessionStream,
  listOf,
  ProbativeError,
  sessionStream,
  type Draft,
  type LedgerEvent,
} from '#lib/domain/events';
import { callStatusOf, factsOf, foldSession, RECORDED, recordedSchema, recordedValueOf } from '#lib/domain/policy';
import { senderOfStream } from '#lib/domain/senders';
import type { Ledger } from '#lib/write/ledger';
import type { Principal, Scope } from './principal.js';

/** The others act on the whole store. */
export const PARTY_SCOPES: Scope[] = ['ingest', 'read', 'text', 'export'];

/** A call that another party's agent took part in holds that one's speech too. */
export const isOwn = (actors: string[], party: string[]): boolean =>
  actors.length > 0 && actors.every((actor) => party.includes(actor));

export const notForParty = (
  party: string[],
  what = "may use only those actors' calls, rates and findings",
): ProbativeError => new ProbativeError('FORBIDDEN', `This key is bound to ${listOf(party)}, and ${what}.`);

const actorsIn = (events: LedgerEvent[]): string[] =>
  callStatusOf(foldSession('', events, new Map()).session).conduct.flatMap(({ actor }) => actor ?? []);

export async function mayReadSession(ledger: Ledger, { actors }: Principal, id: string): Promise<boolean> {
  return !actors || isOwn(actorsIn(await ledger.readStream(sessionStream(id))), actors);
}

interface Sent {
  stream: string;
  actor: string | null;
  fault?: string;
}

function sentOf(draft: Draft): Sent {
  const actor = draft.type === RECORDED ? recordedSchema.parse(recordedValueOf(draft)).actor_id : factsOf(draft)?.actor;
  return { stream: draft.stream, actor: typeof actor === 'string' ? actor : null, fault: draft.details.fault?.message };
}

/** Every way in asks this before it stores anything. */
export class Parties {
  /** So that a live call's stream is not read at each turn. */
  private readonly owned = new LRUCache<string, true>({ max: 10_000 });

  constructor(private readonly ledger: Ledger) {}

  async assertMaySend({ name, actors }: Principal, drafts: Draft[]): Promise<void> {
    if (!actors) return;
    const [numbers, records] = partition(drafts, ({ stream }) => senderOfStream(stream) !== null);
    for (const { stream } of numbers) this.assertMayNumber({ actors }, senderOfStream(stream) ?? '');
    await this.assertOwn(name, actors, records.map(sentOf));
  }

  /** Otherwise one party could fill another's gaps. */
  assertMayNumber({ actors }: Pick<Principal, 'actors'>, sender: string | undefined): void {
    if (sender !== undefined && actors?.every((actor) => sender !== actor && !sender.startsWith(`${actor}/`)))
      throw notForParty(actors, 'must give one of those as its sender, alone or before a slash');
  }

  async assertMayDecide(
    { name, actors }: Principal,
    turn: { sessionId: string; actorId: string | null },
  ): Promise<void> {
    if (actors) await this.assertOwn(name, actors, [{ stream: sessionStream(turn.sessionId), actor: turn.actorId }]);
  }

  private async assertOwn(name: string, party: string[], sent: Sent[]): Promise<void> {
    const byStream = groupBy(sent, ({ stream }) => stream);
    const unknown = [...byStream.keys()].filter((stream) => !this.owned.has(`${name}\n${stream}`));
    const stored = await this.ledger.readStreams(unknown.filter(isSessionStream).map((stream) => ({ stream })));
    for (const [stream, own] of byStream) {
      const [named, events] = [uniq(own.flatMap(({ actor }) => actor ?? [])), stored.get(stream)];
      if (events && isOwn(actorsIn(events), party)) this.owned.set(`${name}\n${stream}`, true);
      const isContinued = this.owned.has(`${name}\n${stream}`);
      if (isContinued ? isOwn([...party, ...named], party) : !events && isSessionStream(stream) && isOwn(named, party))
        continue;
      const fault = own.find((each) => each.fault)?.fault;
      throw notForParty(
        party,
        `may send only calls that name one of those as their actor, under ids of its own. ${stream} is none${fault ? ` (${fault})` : ''}`,
      );
    }
  }
}
