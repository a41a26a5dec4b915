import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { aRun } from '../../libs/domain/campaigns/test/builders.js';
import { kafkaClassPath } from '../../scripts/services/kafka-install.js';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { untilReady, useCluster } from '../support/cluster.js';
import { sealing } from '../support/speech.js';

const POLICY = `public class Hosted implements org.apache.kafka.server.policy.CreateTopicPolicy {
  public void validate(RequestMetadata topic) {
    if (topic.configs().containsKey("unclean.leader.election.enable"))
      throw new org.apache.kafka.common.errors.PolicyViolationException("That setting is not yours to choose.");
  }
  public void configure(java.util.Map<String, ?> settings) {}
  public void close() {}
}`;

const { newStore, serve } = useCluster();
const folder = mkdtempSync(join(tmpdir(), 'probative-policy-'));
const brokers = [];

beforeAll(() => {
  writeFileSync(join(folder, 'Hosted.java'), POLICY);
  execFileSync('javac', ['-cp', kafkaClassPath(), 'Hosted.java'], { cwd: folder });
});
afterAll(async () => {
  await Promise.all(brokers.map((broker) => broker.stop()));
  rmSync(folder, { recursive: true });
});

async function serveBehindPolicy(settings) {
  const broker = await startKafka({
    settings: { 'create.topic.policy.class.name': 'Hosted', ...settings },
    plugins: [folder],
  });
  brokers.push(broker);
  return serve(sealing(await newStore('postgres')), { env: { KAFKA_BROKERS: broker.brokers } });
}

test('a broker that forbids the setting of unclean elections gets topics without it', async () => {
  const server = await serveBehindPolicy({});
  await untilReady(server);
  expect(await server.send([aRun()])).toMatchObject({ accepted: 3 });
});

test('it is refused if it then holds them', async () => {
  await expect(serveBehindPolicy({ 'unclean.leader.election.enable': true })).rejects.toThrow(
    'unclean.leader.election.enable is true',
  );
});
