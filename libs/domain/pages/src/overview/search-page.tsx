import { compact } from 'es-toolkit';
import { gql } from '#lib/domain/graphql';
import { consoleAddress, To, withQuery, type Place } from '../frame/links.js';
import type { Page } from '../frame/page.js';
import { Filters } from '../parts/filters.js';
import { Field } from '../parts/forms.js';
import { Notice } from '../parts/layout.js';

const SEARCH = gql(`query ($id: ID!, $hex: ID!, $isBound: Boolean!) {
  session(id: $id) { id } finding(fingerprint: $hex) { fingerprint }
  release(id: $id) @skip(if: $isBound) { id } campaign(id: $id) @skip(if: $isBound) { id }
  evaluation(id: $id) @skip(if: $isBound) { id } event(id: $hex) @skip(if: $isBound) { id } }`);

export const searchPage: Page = {
  path: '/search',
  async show(request) {
    const id = request.params.q?.trim() ?? '';
    const isBound = request.visit.viewer.actors !== undefined;
    const { finding, ...named } = await request.query(SEARCH, { id, hex: id.toLowerCase(), isBound });
    const matches = compact<{ kind: string; place: Place } | null | undefined>([
      ...(['release', 'campaign', 'evaluation', 'session', 'event'] as const).map((page) => {
        const match = named[page];
        return match && { kind: page === 'session' ? 'call' : page, place: { page, id: match.id } };
      }),
      finding && { kind: 'finding', place: { page: 'finding', ...finding } },
    ]);
    if (matches[0] && matches.length === 1) return { redirect: consoleAddress(matches[0].place) };
    const body = (
      <>
        <Filters request={request} button="Find">
          <Field
            label="Id of a release, campaign, evaluation, call, finding or event"
            name="q"
            value={id}
            required
            wide
          />
        </Filters>
        {id !== '' && matches.length === 0 && (
          <Notice title={`Nothing has the id "${id}".`}>
            <p>
              An id must be whole, and in its own letter case.{' '}
              {!isBound && <a href={withQuery('/releases', { search: id })}>Look for it in part of a release's id</a>}
            </p>
          </Notice>
        )}
        {matches.length > 0 && (
          <ul>
            {matches.map(({ kind, place }) => (
              <li>
                <To place={place}>{`The ${kind} ${id}`}</To>
              </li>
            ))}
          </ul>
        )}
      </>
    );
    return { title: 'Find by id', body };
  },
};
