import type { Config } from '#lib/platform/config';

interface Serving {
  url: string;
  config: Config;
  needsKey: boolean;
  demo?: boolean;
  /** The services of `--only`. */
  only?: string[];
}

/** What `serve` prints. It suggests only what this process answers. */
export function greeting({ url, config, needsKey, demo = false, only }: Serving): string[] {
  const runs = (service: string): boolean => only?.includes(service) ?? true;
  const header = needsKey ? ' -H "Authorization: Bearer $PROBATIVE_API_KEY"' : '';
  const store = config.mode === 'embedded' ? `embedded, in ${config.dataDir}` : `${config.mode} mode`;
  const query = demo
    ? '{ campaign(id: \\"synthetic-rc2\\") { attribution(scenario: \\"handoff\\") { metric links { kind effect { delta min max } } } } }'
    : '{ campaigns { nodes { id } } }';
  return [
    `Probative is listening on ${url} (${store}${only ? `; only ${only.join(', ')}` : ''})`,
    ...(demo ? ['The example evaluations, campaigns and calls are loaded. They are synthetic, not measurements.'] : []),
    needsKey
      ? 'Requests need a credential: set PROBATIVE_API_KEY. `probative keys create` makes a key.'
      : 'It has no keys, so anyone on this machine may use it. `probative keys create` makes the first.',
    '',
    ...(runs('api')
      ? [
          `  Console   ${url}/`,
          `  Explore   ${url}/graphiql`,
          `  Query     curl ${url}/graphql${header} --json '{"query": "${query}"}'`,
        ]
      : []),
    ...(runs('ingest') ? [`  Import    npx probative import --url ${url} FOLDER`] : []),
    ...(only ? [`  Health    curl ${url}/readyz`] : []),
    ...(demo || only ? [] : ['', 'Start with --demo to load synthetic examples.']),
  ];
}
