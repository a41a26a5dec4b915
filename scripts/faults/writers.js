import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { callId, liveTurns } from '../bench/data.js';
import { draw } from '../examples/seeded.js';
import { ROOT } from '../lib/lifecycle.js';
import { until } from './until.js';

const PAUSE_MS = 100;
/** What a fault may make a service answer. Each says that it is safe to try again. */
const PASSING = ['UNAVAILABLE', 'BEHIND'];
const EXAMPLE = 'synthetic-rc2';
const FOLDER = join(ROOT, 'examples/campaigns', EXAMPLE);
const RUNS = readdirSync(FOLDER)
  .filter((name) => name.startsWith('phase3-'))
  .sort()
  .map((name) => readFileSync(join(FOLDER, name), 'utf8'));
const PROFILE = JSON.stringify(parse(readFileSync(join(FOLDER, '../synthetic-v1.profile.yaml'), 'utf8')));

/** The example's runs over and over, as ever new campaigns. Some are followed by a copy, a conflict or a broken run. */
function bodiesOf(number, seed) {
  const campaign = `${EXAMPLE}-${Math.floor(number / RUNS.length)}`;
  const run = JSON.parse(RUNS[number % RUNS.length].replaceAll(EXAMPLE, campaign));
  const sequels = [run, { ...run, wall_seconds: 9999 }, { ...run, run_index: 'none' }];
  const sequel = sequels[draw(`${seed}/${number}/sequel`, 0, 19)];
  return (sequel ? [run, sequel] : [run]).map((document) => JSON.stringify(document));
}

const trialsOf = (number) =>
  JSON.stringify({
    kind: 'probative.trials',
    evaluation: `run-${Math.floor(number / 20)}`,
    trials: [0, 1, 2].map((repeat) => ({
      task: `task-${number}`,
      repeat,
      scores: { pass: (number + repeat) % 4 > 0 },
    })),
  });

export const erasureOf = (id) =>
  JSON.stringify({ query: `mutation { erase(sessions: ["${id}"], reason: "Asked.") { dryRun } }` });

/** Each writer repeats a request until it is acknowledged. Some do not wait for the projectors. */
export function startWriters({ ingests, api }, seed) {
  const result = { evidence: [], calls: [], retries: 0, unexpected: new Set() };
  let [turn, stopping] = [0, false];

  async function deliver(servers, path, body) {
    let reply;
    await until('a write to be acknowledged', async () => {
      reply = await servers[turn++ % servers.length].post(path, body).catch(() => null);
      // 422 says that the record is kept as a rejection.
      if ([200, 202, 422].includes(reply?.status) && !reply.body.errors) return true;
      const code = reply?.body.errors?.[0].extensions.code ?? reply?.body.code;
      if (reply && !PASSING.includes(code)) result.unexpected.add(`${path} answered ${code}`);
      result.retries++;
      throw new Error(JSON.stringify(reply));
    });
    return reply.body;
  }

  async function sendEvidence(bodies, wait) {
    for (const body of bodies) {
      await deliver(ingests, `/v1/evidence?wait=${wait}`, body);
      result.evidence.push(body);
    }
  }

  /** Every third call is erased once it has ended. */
  async function makeCall(number) {
    const call = { id: callId(number), turns: liveTurns(number), actions: [], isErased: number % 3 === 0 };
    for (const body of call.turns) call.actions.push((await deliver(ingests, '/v1/decisions', body)).action);
    if (call.isErased) await deliver([api], '/graphql', erasureOf(call.id));
    result.calls.push(call);
  }

  async function repeat(write) {
    for (let number = 0; !stopping; number++, await sleep(PAUSE_MS)) await write(number);
  }

  const writing = Promise.all([
    sendEvidence([PROFILE], true),
    repeat((number) => sendEvidence(bodiesOf(2 * number, seed), true)),
    repeat((number) => sendEvidence(bodiesOf(2 * number + 1, seed), false)),
    repeat((number) => sendEvidence([trialsOf(number)], false)),
    repeat((number) => makeCall(2 * number)),
    repeat((number) => makeCall(2 * number + 1)),
  ]);
  return {
    async stop() {
      stopping = true;
      await writing;
      return result;
    },
  };
}
