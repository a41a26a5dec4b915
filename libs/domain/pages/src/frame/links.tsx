import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';

type NamedPage = 'release' | 'campaign' | 'evaluation' | 'session' | 'event';

type Names<Name extends string> = Record<Name, string>;

type CellNames = Record<'framework' | 'transport', string | null>;

/** The pages that a view can lead to, with what each needs. Ids go in the query, where ".." and "/" stay text. */
export type Place =
  | { page: NamedPage; id: string }
  | { page: 'cell'; campaign: string; scenario: string; arm: string }
  | { page: 'run'; campaign: string; scenario: string; arm: string; index: number }
  | { page: 'turn'; campaign: string; scenario: string; arm: string; index: number; id: string }
  | { page: 'session'; id: string; turn: number; version?: string }
  | ({ page: 'runs'; campaign: string } & Partial<
      Names<'scenario' | 'arm' | 'ended' | 'safety' | 'reason' | 'counted'>
    >)
  | ({ page: 'history'; release: string; scenario?: string } & Partial<CellNames>)
  | ({ page: 'campaigns'; release?: string } & Partial<CellNames>)
  | { page: 'compare'; id: string; base?: string }
  | ({ page: 'calls' } & Partial<Names<'from' | 'to' | 'actor' | 'show' | 'control' | 'version'>>)
  | { page: 'finding'; fingerprint: string }
  | { page: 'findings' | 'evaluations'; release?: string; status?: string }
  | ({ page: 'trials' } & Names<'evaluation' | 'suite' | 'subject'> & Partial<Names<'score' | 'outcome' | 'task'>>)
  | ({ page: 'comparison' } & Partial<Names<'control' | 'treatment' | 'suite' | 'controlSubject' | 'treatmentSubject'>>)
  | ({ page: 'changes' } & Names<
      'treatment' | 'suite' | 'subject' | 'control' | 'controlSuite' | 'controlSubject' | 'score' | 'way'
    >)
  | { page: 'score'; suite: string; subject?: string; score: string };

/** Null where there is no such page, as in an export's report. */
export type AddressOf = (place: Place) => string | null;

export const Addresses = createContext<AddressOf>(() => null);

export type Query = Record<string, string | number | null | undefined>;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value == null || value === '' ? [] : [[name, String(value)]],
  );
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given).toString()}`;
}

export function consoleAddress(place: Place): string {
  if (place.page === 'finding') return `/findings/${place.fingerprint}`;
  const { page, ...query } = place;
  if ('turn' in query) return `${withQuery(`/${page}`, query)}#turn-${query.turn}`;
  return withQuery(`/${page}`, query) + (page === 'calls' && 'show' in query ? '#calls' : '');
}

const OF_A_PARTY: Place['page'][] = ['calls', 'session', 'findings', 'finding'];

/** A key that is bound to actors gets no link that it could not follow. */
export const addressForParty: AddressOf = (place) => (OF_A_PARTY.includes(place.page) ? consoleAddress(place) : null);

export const useAddress = (place: Place): string | null => useContext(Addresses)(place);

/** A link where the page exists, and plain text where it does not. */
export function To({ place, children }: { place: Place; children: ComponentChildren }): VNode {
  const href = useAddress(place);
  return href === null ? <>{children}</> : <a href={href}>{children}</a>;
}

/** A longer id may break anywhere, so that it takes no room from the other columns of its table. */
const SHORT_ID = 40;

export function Named({ page, id }: { page: NamedPage; id: string }): VNode {
  const text = id.length > SHORT_ID ? <span class="long">{id}</span> : id;
  return <To place={{ page, id }}>{page === 'event' ? <code>{id}</code> : text}</To>;
}

const MAX_LINKED_EVENTS = 5;

/** The first few events that a statement rests on. */
export function Cited({ eventIds }: { eventIds: string[] }): VNode | null {
  const addressOf = useContext(Addresses);
  const links = eventIds.slice(0, MAX_LINKED_EVENTS).flatMap((id) => addressOf({ page: 'event', id }) ?? []);
  if (links.length === 0) return null;
  if (eventIds.length === 1)
    return (
      <>
        {' '}
        <a href={links[0]}>event</a>
      </>
    );
  return (
    <>
      {' '}
      <span class="faint nowrap">
        events{' '}
        {links.map((href, i) => [
          i > 0 && ', ',
          <a href={href} aria-label={`event ${i + 1}`}>
            {i + 1}
          </a>,
        ])}
        {eventIds.length > links.length && ` of ${eventIds.length}`}
      </span>
    </>
  );
}
