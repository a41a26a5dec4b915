import { parseTime, ProbativeError } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import type { Scope } from '#lib/platform/access';
import type { CliCommand } from '../command.js';
import { collect } from '../options.js';
import { print, printJson, warn } from '../output.js';
import { withStore } from '../with-store.js';
import { addSigningKeys } from './signing-keys.js';
import { addSpeechKey } from './speech-key.js';

const KEY = gql('fragment Key on ApiKey { id name scopes actors createdBy createdAt expiresAt revokedAt }');
const LIST = gql('{ apiKeys { ...Key } }', [KEY]);
const REVOKE = gql('mutation ($id: ID!) { key: revokeApiKey(id: $id) { ...Key } }', [KEY]);
const CREATE = gql(
  `mutation ($name: String!, $scopes: [Scope!]!, $expiresAt: String, $actors: [String!]) {
    createApiKey(name: $name, scopes: $scopes, expiresAt: $expiresAt, actors: $actors) { key { ...Key } secret } }`,
  [KEY],
);

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

interface CreateOptions {
  scope: string[];
  actor?: string[];
  expires?: string;
  ifNone?: boolean;
}

export function addKeys(program: CliCommand): void {
  const keys = program.command('keys').description('manage API keys, the signing key and the master key');
  addSigningKeys(keys);
  addSpeechKey(keys);
  keys
    .command('create')
    .description('create an API key, and show its secret once')
    .argument('<name>', 'what it is for; events that it sends carry this name')
    .requiredOption(
      '--scope <scopes>',
      'ingest, read, text, triage, export, admin, erase, or all; with commas between',
      collect,
    )
    .option('--actor <id>', "let it send and read only this actor's calls; repeat for several", collect)
    .option('--expires <when>', 'a duration such as 30d or 12h, or a time (default: 90d)')
    .option('--if-none', 'do nothing if the store has ever had a key')
    .examples(
      'keys create harness --scope ingest',
      'keys create auditor --scope read,export --expires 14d',
      'keys create vendor --scope ingest,read --actor acme',
    )
    .action(create);
  keys
    .command('list')
    .description('list the API keys')
    .examples('keys list')
    .action(async (_: unknown, command: CliCommand) => {
      const { apiKeys } = await withStore(command, (api) => api.query(LIST));
      command.printResult({ apiKeys }, ...(apiKeys.length > 0 ? apiKeys.map(describe) : ['There are no API keys.']));
    });
  keys
    .command('revoke')
    .description('stop an API key from working')
    .argument('<id>', "the key's id")
    .examples('keys revoke 3f9a61c07b52')
    .action(async (id: string, _: unknown, command: CliCommand) => {
      const { key } = await withStore(command, (api) => api.query(REVOKE, { id }));
      command.printResult(key, describe(key));
    });
}

function describe({ id, name, scopes, actors, expiresAt, revokedAt }: ResultOf<typeof KEY>): string {
  const expiry = `${Date.parse(expiresAt) > Date.now() ? 'expires' : 'expired'} ${expiresAt}`;
  return `${id}  ${name}  ${scopes.join(',').toLowerCase()}${actors ? ` for ${actors.join(',')}` : ''}  ${revokedAt === null ? expiry : `revoked ${revokedAt}`}`;
}

async function readScopes(given: string[]): Promise<Uppercase<Scope>[]> {
  const { SCOPES } = await import('#lib/platform/access');
  return given
    .flatMap((list) => list.split(','))
    .flatMap((scope) => {
      if (scope === 'all') return SCOPES;
      if (SCOPES.some((known) => known === scope)) return [scope];
      throw new ProbativeError('BAD_INPUT', `There is no scope "${scope}". Choose from ${SCOPES.join(', ')}, or all.`);
    })
    .map((scope) => scope.toUpperCase() as Uppercase<Scope>);
}

function readExpiry(when: string): string {
  const [, count, unit = ''] = /^(\d{1,6})([smhd])$/.exec(when) ?? [];
  const time = count
    ? new Date(Date.now() + Number(count) * (UNIT_MS[unit] ?? 0)).toISOString()
    : (parseTime(when) ?? parseTime(`${when}T00:00:00Z`));
  if (time === null)
    throw new ProbativeError('BAD_INPUT', '--expires must be a duration such as 30d, or a time such as 2027-01-31.');
  return time;
}

async function create(
  name: string,
  { scope, actor: actors, expires, ifNone }: CreateOptions,
  command: CliCommand,
): Promise<void> {
  const scopes = await readScopes(scope);
  const created = await withStore(command, async (api) => {
    if (ifNone && (await api.query(LIST)).apiKeys.length > 0) return null;
    return (await api.query(CREATE, { name, scopes, actors, expiresAt: expires && readExpiry(expires) })).createApiKey;
  });
  if (command.globals.json) printJson(created && { ...created.key, secret: created.secret });
  else if (!created) warn('The store already has a key, so none was created.');
  else {
    warn(`Created ${describe(created.key)}. Keep this secret now: it is not shown again.`);
    print(created.secret);
  }
}
