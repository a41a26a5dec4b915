import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { draw } from '../examples/seeded.js';
import { callId, campaignId, dayOfCall, RELEASES } from './data.js';
import { millisecondsOf, quantile, rounds } from './figures.js';
import { ask } from './http.js';

const RATE = '{ mean min max n }';
const CELL = `{ scenario arm n excluded groundingRate ${RATE} hallucinationRate ${RATE} recallHitRate ${RATE}
  terminations { reason count } safety { verdict reason count } }`;

/** Each asks about something drawn from the whole ledger. `holds` guards against timing an empty answer. */
export const QUERIES = {
  playbook: {
    text: `query ($id: ID!) { campaign(id: $id) { cells ${CELL} all: cells(includeExcluded: true) ${CELL}
      attribution { scenario metric links { kind control effect { delta min max } } } } }`,
    variables: (pick, { campaigns }) => ({ id: campaignId(pick(campaigns)) }),
    holds: ({ campaign }) => campaign.cells.length === 40,
  },
  release: {
    text: `query ($id: ID!) { release(id: $id) { matrix { framework transport role state campaign { id } }
      substrateVerdict { value missingScenarios sweep { passed target } } } }`,
    variables: (pick) => ({ id: RELEASES[pick(RELEASES.length)] }),
    holds: ({ release }) => release.matrix.some(({ campaign }) => campaign),
  },
  findings: {
    text: 'query ($id: ID!) { findings(release: $id, first: 100) { nodes { fingerprint rule severity class status title } } }',
    variables: (pick) => ({ id: RELEASES[pick(RELEASES.length)] }),
    holds: ({ findings }) => findings.nodes.length > 0,
  },
  session: {
    text: `query ($id: ID!) { session(id: $id) { turnCount policyVersions violations { control severity } }
      replay(sessionId: $id) { status } }`,
    variables: (pick, { calls }) => ({ id: callId(pick(calls)) }),
    holds: ({ replay }) => replay.status === 'MATCH',
  },
  "a month's rates": {
    text: `query ($month: String) { callRates(from: $month, to: $month, byActor: true) {
      nodes { actor judged violated rate rateAsReviewed notFullyRead controls { control violated rate } } } }`,
    variables: (pick, { calls }) => ({ month: dayOfCall(pick(calls)).slice(0, 7) }),
    holds: ({ callRates }) => callRates.nodes.some(({ judged }) => judged > 0),
  },
  "a month's violations": {
    text: `query ($from: String, $to: String) { policyDistribution(from: $from, to: $to, groupBy: [DAY]) {
      nodes { day turns violations { control severity count } } } }`,
    variables(pick, { calls }) {
      const from = `${dayOfCall(pick(calls)).slice(0, 8)}01`;
      return { from, to: new Date(Date.parse(from) + 29 * 86_400_000).toISOString().slice(0, 10) };
    },
    holds: ({ policyDistribution }) => policyDistribution.nodes.length > 0,
  },
};

/** The p95 of each round, after a round that is not counted. Also the very first answer's time. */
export async function timeQuery(api, name, loaded, { queries, repeats }) {
  const { text, variables, holds } = QUERIES[name];
  const { p95, first } = await rounds(repeats + 1, async (round) => {
    const times = [];
    for (let i = 0; i < queries; i++) {
      const given = variables((size) => draw(`${name}/${round}/${i}`, 0, size - 1), loaded);
      let data;
      times.push(await millisecondsOf(async () => (data = await ask(api, text, given))));
      if (!holds(data)) throw new Error(`The ${name} query gave an empty answer for ${JSON.stringify(given)}.`);
    }
    return { p95: quantile(times, 0.95), first: times[0] };
  });
  return { p95: p95.slice(1), first: first[0] };
}

const COMMAND_COMPLETE = 'C'.charCodeAt(0);

/** Counts on the wire, between a fresh server and PostgreSQL, what a page of campaigns with their cells costs. */
export async function statementsFor(first, { env, serve }) {
  const target = new URL(env.DATABASE_URL);
  let statements = 0;
  const proxy = createServer((client) => {
    const server = connect(Number(target.port), target.hostname);
    for (const socket of [client, server]) socket.on('error', () => socket.destroy());
    client.pipe(server).pipe(client);
    let rest = Buffer.alloc(0);
    server.on('data', (chunk) => {
      for (rest = Buffer.concat([rest, chunk]); rest.length >= 5 && rest.length > rest.readUInt32BE(1);) {
        if (rest[0] === COMMAND_COMPLETE) statements++;
        rest = rest.subarray(1 + rest.readUInt32BE(1));
      }
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const api = await serve('api', { DATABASE_URL: Object.assign(new URL(target), { port: proxy.address().port }).href });
  statements = 0;
  await ask(api, `{ campaigns(first: ${first}) { nodes { id cells { scenario arm n groundingRate { mean } } } } }`);
  const counted = statements;
  await api.stop('SIGTERM');
  proxy.close();
  return counted;
}
