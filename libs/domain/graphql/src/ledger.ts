import { gql } from './gql.js';

export const LAG_QUERY = gql('{ ledger { lag { events } } }');

export const CHECKPOINTS_QUERY = gql('{ checkpoints { shard size root note } }');

export const RESTORE = gql(`fragment Restore on Restore {
  eventId at submitter from origin reason lost { shard size root kept } }`);

export const EXPORT_MUTATION = gql(`mutation ($campaign: ID, $evaluation: ID, $release: ID, $session: ID,
  $from: String, $to: String, $all: Boolean! = false, $redact: Boolean! = false, $since: String,
  $onlyNew: Boolean! = false) {
  requestExport(campaign: $campaign, evaluation: $evaluation, release: $release, session: $session,
    from: $from, to: $to, all: $all, redact: $redact, since: $since, onlyNew: $onlyNew) {
    id path cursor streams events } }`);
