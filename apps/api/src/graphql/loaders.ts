import { Context } from '@nestjs/graphql';
import DataLoader from 'dataloader';
import { once } from 'es-toolkit';
import type { Run, RunAddress } from '#lib/domain/campaigns';
import { groupBy, isErased, type LedgerEvent } from '#lib/domain/events';
import type { FindingFilter } from '#lib/domain/findings';
import type { Projector } from '#lib/read/projections';
import type { FoundCampaign, FoundCell, ReleaseListing, ReplayRequest, SessionRange, Stores } from '#lib/read/queries';
import type { EventLog, Ledger } from '#lib/write/ledger';
import { finalityOf, Reading } from '#lib/write/privacy';

export const Load = (): ParameterDecorator => Context('loaders');

type Batch<Key, Value> = (keys: readonly Key[]) => Promise<Value[]>;

function byId<Item extends { id: string }>(find: Batch<string, Item>): DataLoader<string, Item | null> {
  return new DataLoader(async (ids) => {
    const found = new Map((await find(ids)).map((item) => [item.id, item]));
    return ids.map((id) => found.get(id) ?? null);
  });
}

const byValue = <Key, Value>(read: Batch<Key, Value>): DataLoader<Key, Value, string> =>
  new DataLoader(read, { cacheKeyFn: (key) => JSON.stringify(key) });

const byCampaign = <Value>(read: Batch<FoundCampaign, Value>): DataLoader<FoundCampaign, Value, unknown> =>
  new DataLoader(read, { cacheKeyFn: ({ id, view }) => view ?? id });

/** For a read that gains nothing from a batch, and is only kept from being repeated. */
const unbatched = <Key, Value>(
  keyOf: (key: Key) => string,
  read: (key: Key) => Promise<Value>,
): DataLoader<Key, Value, string> => new DataLoader((keys) => Promise.all(keys.map(read)), { cacheKeyFn: keyOf });

const releaseKey = ({ id, asOf }: ReleaseListing): string => `${asOf ?? ''} ${id}`;

/** A filter may come with a page's arguments, which do not change the list. */
const filterKey = (filter: FindingFilter): string =>
  JSON.stringify({ ...filter, first: undefined, after: undefined, reverse: undefined, newestFirst: undefined });

/** One request's batched look-ups. */
export class Loaders {
  readonly release = byId((ids) => this.stores.releases.byId(ids));
  readonly verdicts = unbatched(releaseKey, (release) => this.stores.releases.answer(release));
  readonly releaseCampaigns = unbatched(releaseKey, (release) => this.stores.releases.campaigns(release));
  readonly releaseDates = once(() => this.stores.releases.dates());
  readonly releaseEvents = unbatched(String, (id: string) => this.stores.releases.events(id));

  readonly campaign = byId((ids) => this.stores.campaigns.byId(ids));
  readonly outcome = byCampaign((found) => this.stores.campaigns.outcomes(found));
  readonly details = byCampaign((found) => this.stores.campaigns.details(found));
  readonly cells = byCampaign((found) => this.stores.campaigns.cells(found));

  readonly cellRuns = new DataLoader((cells: readonly FoundCell[]) => this.stores.runs.inCells(cells));
  readonly turns = new DataLoader((runs: readonly Run[]) => this.stores.runs.turnsOf(runs));
  /** A caveat can cite every run of a campaign, so these are not kept. */
  readonly runWithEvents = new DataLoader((runs: readonly RunAddress[]) => this.stores.runs.withEvents(runs), {
    cache: false,
    maxBatchSize: 1000,
  });

  readonly session = byId((ids) => this.stores.sessions.byId(ids));
  readonly sessionTurns = byValue((ranges: readonly SessionRange[]) => this.stores.sessions.turns(ranges));
  readonly violatingTurns = byValue((ranges: readonly SessionRange[]) =>
    this.stores.sessions.turns(ranges, 'violating'),
  );
  readonly sessionEvents = byValue((ranges: readonly SessionRange[]) => this.stores.sessions.events(ranges));
  readonly replay = byValue((requests: readonly ReplayRequest[]) => this.stores.sessions.replays(requests));

  readonly evaluation = byId((ids) => this.stores.trials.byId(ids));

  readonly findings = unbatched(filterKey, (filter) => this.stores.findings.list(filter));

  readonly event = byId((ids) => this.ledger.eventsById(ids));
  readonly failures = new DataLoader(async (streams: readonly string[]) => {
    const failures = groupBy(await this.ledger.projectionFailures(streams), ({ stream }) => stream);
    return streams.map((stream) => failures.get(stream) ?? []);
  });

  /**
   * Events that were acknowledged before the request and are still not recorded. Null if Kafka does not say.
   * Rows that are read after it hold all the others.
   */
  readonly lag = once(async () => {
    const unrecorded = await this.log.catchUp().catch(() => null);
    await this.projector.caughtUp();
    return unrecorded;
  });

  readonly finality = once(() => finalityOf(this.ledger));
  readonly reading: Reading;

  constructor(
    private readonly stores: Stores,
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly projector: Projector,
  ) {
    this.reading = new Reading(log);
  }

  /** Events whose speech is about to be given. Erased ones are left out. */
  async spoken(ids: string[]): Promise<LedgerEvent[]> {
    const events = (await Promise.all(ids.map((id) => this.event.load(id)))).filter((event) => event !== null);
    const held = events.filter((event) => !isErased(event));
    this.reading.add(held);
    return held;
  }
}
