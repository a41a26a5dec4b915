import { partition } from 'es-toolkit';
import { NUMBERS_RECEIVED } from '#lib/domain/senders';
import type { Config } from '#lib/platform/config';
import { ProbativeError, rejectionOfBytes, type Draft, type TopicRecord } from '#lib/domain/events';
import { admit, callOptionsIn, Numbering, readBody, type BodyLimits } from '#lib/write/intake';
import type { EventLog } from '#lib/write/ledger';
import type { Broker, Consumption } from './client/broker.js';

const BATCH_DRAFTS = 2000;

export const inboxGroup = (config: Config): string => `${config.kafkaTopic}.ingest`;

/** A record of the inbox is read as the body of a request, with its headers as the hints. */
async function* draftsOf({ value, headers, ...place }: TopicRecord, limits: BodyLimits): AsyncGenerator<Draft[]> {
  const hints = {
    campaign: headers.campaign?.toString(),
    file: headers.file?.toString(),
    policyVersion: (headers['policy-version'] ?? headers.ce_policyversion)?.toString(),
    policyDigest: headers['policy-digest']?.toString(),
    evaluation: headers.evaluation?.toString(),
    release: headers.release?.toString(),
    suite: headers.suite?.toString(),
    subject: headers.subject?.toString(),
    columns: [headers.column ?? []].flat().map(String),
    ...callOptionsIn(headers),
  };
  const rejected = (cause: string): Draft[] => [
    rejectionOfBytes(value, null, `inbox partition ${place.partition}, offset ${place.offset}: ${cause}`),
  ];
  let empty = true;
  try {
    for await (const drafts of readBody(value, hints, limits, { numbering: new Numbering(headers) })) {
      empty = false;
      yield drafts;
    }
    if (empty) yield rejected('it holds no records');
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
    yield rejected(error.message);
  }
}

/** An offset is committed only once its events are durable. A record that is read twice gives duplicates, which are dropped. */
export function drainInbox(
  broker: Broker,
  log: EventLog,
  config: Config,
  currentLimits: () => Promise<BodyLimits>,
): Consumption {
  const topic = config.inboxTopic;
  return broker.consume({
    topic,
    groupId: inboxGroup(config),
    commit: true,
    async handle({ from, records }) {
      await log.assertRoomForBulk();
      const limits = await currentLimits();
      const pending: Draft[] = [];
      async function flush(): Promise<void> {
        // Numbers go after their records.
        for (const drafts of partition(pending.splice(0), ({ type }) => type !== NUMBERS_RECEIVED))
          await log.append(admit(drafts, `kafka:${topic}`), { wait: false });
      }
      for (const record of records) {
        for await (const drafts of draftsOf(record, limits)) {
          for (const draft of drafts) pending.push(draft);
          if (pending.length >= BATCH_DRAFTS) await flush();
        }
      }
      await flush();
      return (records.at(-1)?.offset ?? from - 1) + 1;
    },
  });
}
