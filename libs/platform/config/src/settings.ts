import { z } from 'zod';
import { originSchema } from '#lib/domain/events';

export interface Setting<Schema extends z.ZodType = z.ZodType> {
  variable: string;
  schema: Schema;
  description: string;
}

function setting<Schema extends z.ZodType>(variable: string, schema: Schema, description: string): Setting<Schema> {
  return { variable, schema, description };
}

const MIB = 1024 * 1024;
const text = z.string().min(1);
const httpUrl = z.url({ protocol: /^https?$/ });
const topicName = z.string().regex(/^[\w.-]{1,180}$/, 'must be letters, digits, ".", "_" and "-"');
const brokerList = z
  .string()
  .transform((list) => list.split(',').map((broker) => broker.trim()))
  .refine(
    (brokers) => brokers.every((broker) => /^[^\s/]+:\d{1,5}$/.test(broker)),
    'must be HOST:PORT, with commas between',
  );
const secretList = z
  .string()
  .transform((list) => list.split(',').map((secret) => secret.trim()))
  .refine((secrets) => secrets.every(Boolean), 'must be one or more secrets, with commas between');
const witnessList = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .transform((entries) => entries.map((entry) => /^(?<key>.+?)=(?<url>https?:\/\/[^@]+)$/.exec(entry)?.groups))
  .pipe(z.array(z.object({ key: text, url: httpUrl }, 'must be VERIFIER_KEY=URL, with commas between')));
const whole = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

/** Every setting. The table in the docs is generated from this one. */
export const settings = {
  host: setting('PROBATIVE_HOST', text.default('127.0.0.1'), 'The address to listen on.'),
  port: setting('PROBATIVE_PORT', whole(0, 65535).default(4000), 'The port to listen on; 0 picks a free one.'),
  dataDir: setting('PROBATIVE_DATA_DIR', text.default('.probative'), 'Where embedded mode keeps its database.'),
  databaseUrl: setting(
    'DATABASE_URL',
    z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
      .optional(),
    'The PostgreSQL database. Without it, Probative runs embedded.',
  ),
  databaseConnections: setting(
    'PROBATIVE_DATABASE_CONNECTIONS',
    whole(2, 500).default(10),
    'Connections that one process may open.',
  ),
  shards: setting(
    'PROBATIVE_SHARDS',
    whole(1, 256).default(8),
    'Shards of a new ledger. An existing ledger keeps its own.',
  ),
  origin: setting(
    'PROBATIVE_ORIGIN',
    originSchema.optional(),
    'The name of a new ledger, such as `example.org/evidence`. Random when unset.',
  ),
  kafkaBrokers: setting(
    'KAFKA_BROKERS',
    brokerList.optional(),
    'Brokers as `HOST:PORT,…`. With DATABASE_URL, this chooses cluster mode.',
  ),
  kafkaTopic: setting(
    'KAFKA_TOPIC',
    topicName.default('probative.events'),
    'The topic that is the log. Only Probative may write to it.',
  ),
  kafkaInboxTopic: setting(
    'KAFKA_INBOX_TOPIC',
    topicName.optional(),
    'The topic for plain records. `KAFKA_TOPIC.inbox` when unset.',
  ),
  kafkaGroup: setting(
    'KAFKA_GROUP',
    text.optional(),
    "The projectors' consumer group, one for each database. `KAFKA_TOPIC.projectors` when unset.",
  ),
  kafkaReplicationFactor: setting(
    'KAFKA_REPLICATION_FACTOR',
    whole(1, 99).optional(),
    'Replicas of a new topic. When unset, 3, or the number of brokers if that is fewer.',
  ),
  kafkaMinInsyncReplicas: setting(
    'KAFKA_MIN_INSYNC_REPLICAS',
    whole(1, 99).optional(),
    "`min.insync.replicas` of a new topic. When unset, 2 with three replicas or more, else the broker's default.",
  ),
  kafkaSessionTimeoutMs: setting(
    'KAFKA_SESSION_TIMEOUT_MS',
    whole(1000, 600_000).default(30_000),
    'How long a silent projector keeps its partitions. An idle transaction is ended after four fifths of this.',
  ),
  kafkaTls: setting(
    'KAFKA_TLS',
    z.stringbool().default(false),
    'Whether to reach the brokers over TLS. Any of the three files implies it.',
  ),
  kafkaTlsCaFile: setting('KAFKA_TLS_CA_FILE', text.optional(), "The brokers' certificate authority, as PEM."),
  kafkaTlsCertFile: setting('KAFKA_TLS_CERT_FILE', text.optional(), 'The client certificate, as PEM.'),
  kafkaTlsKeyFile: setting('KAFKA_TLS_KEY_FILE', text.optional(), "The client certificate's unencrypted key, as PEM."),
  kafkaSaslMechanism: setting(
    'KAFKA_SASL_MECHANISM',
    z
      .string()
      .toLowerCase()
      .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512']))
      .optional(),
    'plain, scram-sha-256 or scram-sha-512.',
  ),
  kafkaSaslUsername: setting('KAFKA_SASL_USERNAME', text.optional(), 'The SASL user.'),
  kafkaSaslPassword: setting('KAFKA_SASL_PASSWORD', text.optional(), 'The SASL password.'),
  maxLag: setting(
    'PROBATIVE_MAX_LAG',
    whole(0, 1e9).default(100_000),
    'Unrecorded events above which bulk ingest gets 503 and `Retry-After`.',
  ),
  waitTimeoutMs: setting(
    'PROBATIVE_WAIT_TIMEOUT_MS',
    whole(1, 240_000).default(60_000),
    'How long `wait=true` waits for the projectors before it answers 202.',
  ),
  readWaitMs: setting(
    'PROBATIVE_READ_WAIT_MS',
    whole(0, 240_000).default(10_000),
    'How long a query waits for the read models before it answers `BEHIND`.',
  ),
  policy: setting(
    'PROBATIVE_POLICY',
    text.optional(),
    'The registered policy that new turns are decided under. The built-in one when unset.',
  ),
  decisionTimeoutMs: setting(
    'PROBATIVE_DECISION_TIMEOUT_MS',
    whole(1, 60_000).default(2000),
    'How long a live turn waits for the log.',
  ),
  escalationNumber: setting(
    'PROBATIVE_ESCALATION_NUMBER',
    text.optional(),
    'The number that `/voice/process` dials for a person. Without one it has no escalation path.',
  ),
  twilioAuthToken: setting(
    'TWILIO_AUTH_TOKEN',
    text.optional(),
    "When set, `/voice/process` requires Twilio's signature.",
  ),
  twilioSharedKeys: setting(
    'PROBATIVE_TWILIO_SECRET',
    secretList.optional(),
    "The same, for the secrets of Twilio's shared keys, with commas between.",
  ),
  vapiSecrets: setting(
    'PROBATIVE_VAPI_SECRET',
    secretList.optional(),
    'When set, `/v1/calls/vapi` requires a [signature](platforms.md#webhooks) by one of these, with commas between.',
  ),
  retellSecrets: setting(
    'PROBATIVE_RETELL_SECRET',
    secretList.optional(),
    'The same for `/v1/calls/retell`. Retell signs with an API key.',
  ),
  elevenlabsSecrets: setting(
    'PROBATIVE_ELEVENLABS_SECRET',
    secretList.optional(),
    'The same for `/v1/calls/elevenlabs`.',
  ),
  blandSecrets: setting('PROBATIVE_BLAND_SECRET', secretList.optional(), 'The same for `/v1/calls/bland`.'),
  publicUrl: setting(
    'PROBATIVE_PUBLIC_URL',
    httpUrl.optional(),
    'The address at which others reach this server, if a proxy is in between.',
  ),
  signingKeyFile: setting(
    'PROBATIVE_SIGNING_KEY_FILE',
    text.optional(),
    'The Ed25519 key that signs checkpoints and exports. Embedded mode makes its own when unset.',
  ),
  checkpointsDir: setting(
    'PROBATIVE_CHECKPOINTS_DIR',
    text.optional(),
    'Where the [last signed checkpoints](witnesses.md#after-a-restore) are kept. Beside the signing key when unset.',
  ),
  witnesses: setting(
    'PROBATIVE_WITNESSES',
    witnessList.optional(),
    'The [witnesses](witnesses.md) that cosign checkpoints, as `VERIFIER_KEY=URL,…`.',
  ),
  witnessSeconds: setting(
    'PROBATIVE_WITNESS_SECONDS',
    whole(1, 86_400).default(60),
    'How often the shards that have grown are sent to them.',
  ),
  speechKeyFile: setting(
    'PROBATIVE_SPEECH_KEY_FILE',
    text.optional(),
    'The [master key](privacy.md#the-master-key) that seals speech. Embedded mode makes its own when unset.',
  ),
  speechRetentionDays: setting(
    'PROBATIVE_SPEECH_RETENTION_DAYS',
    whole(1, 36_500).optional(),
    "[Erases](privacy.md#retention) a call's speech this long after its last event. Nothing expires when unset.",
  ),
  trackersFile: setting(
    'PROBATIVE_TRACKERS_FILE',
    text.optional(),
    'The [routes file](findings.md#issue-trackers) that sends findings to issue trackers. Nothing is sent when unset.',
  ),
  syncIntervalMs: setting(
    'PROBATIVE_SYNC_INTERVAL_MS',
    whole(50, 3_600_000).default(30_000),
    'How often the worker looks for something to send. Back-off starts at this, and doubles up to an hour.',
  ),
  syncQuietMs: setting(
    'PROBATIVE_SYNC_QUIET_MS',
    whole(0, 1e9).default(300_000),
    "How long a finding's campaigns must have received nothing before the worker syncs it.",
  ),
  syncMaxWaitMs: setting(
    'PROBATIVE_SYNC_MAX_WAIT_MS',
    whole(0, 1e9).default(3_600_000),
    'The longest that the worker waits for that quiet.',
  ),
  syncSessionUpdateMs: setting(
    'PROBATIVE_SYNC_SESSION_UPDATE_MS',
    whole(0, 1e9).default(3_600_000),
    "The least time between the worker's updates of an issue about sessions.",
  ),
  syncReadBackMs: setting(
    'PROBATIVE_SYNC_READ_BACK_MS',
    whole(0, 1e9).default(900_000),
    'How often the worker reads an issue that needs no write, to see whether a person closed it.',
  ),
  oidcIssuer: setting(
    'PROBATIVE_OIDC_ISSUER',
    z
      .url()
      .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/, 'must be an https address')
      .optional(),
    'The issuer whose bearer tokens are accepted, exactly as its tokens name it.',
  ),
  oidcAudience: setting('PROBATIVE_OIDC_AUDIENCE', text.optional(), 'The audience that those tokens must name.'),
  oidcClientId: setting(
    'PROBATIVE_OIDC_CLIENT_ID',
    text.optional(),
    'The client with which [the console signs people in](console.md#sign-in) at that issuer.',
  ),
  oidcClientSecret: setting(
    'PROBATIVE_OIDC_CLIENT_SECRET',
    text.optional(),
    "That client's secret, unless it is a public one.",
  ),
  oidcSignInParameters: setting(
    'PROBATIVE_OIDC_SIGN_IN_PARAMETERS',
    text.optional(),
    'What else the console asks the issuer for, as a query string such as `scope=openid+probative:read&audience=probative`.',
  ),
  requestsPerSecond: setting(
    'PROBATIVE_MAX_REQUESTS_PER_SECOND',
    whole(1, 1e6).default(1000),
    'The rate limit for each credential, in each process.',
  ),
  recordBytes: setting('PROBATIVE_MAX_RECORD_BYTES', whole(1024, 32 * MIB).default(MIB), 'The largest record.'),
  requestBytes: setting(
    'PROBATIVE_MAX_REQUEST_BYTES',
    whole(1024, 1024 * MIB).default(64 * MIB),
    'The largest request, after decompression.',
  ),
  jsonDepth: setting('PROBATIVE_MAX_JSON_DEPTH', whole(8, 512).default(64), 'The deepest nesting in a record.'),
  pageRows: setting('PROBATIVE_MAX_PAGE_ROWS', whole(1, 10_000).default(500), 'The largest page of a GraphQL list.'),
  graphqlTokens: setting(
    'PROBATIVE_MAX_GRAPHQL_TOKENS',
    whole(200, 20_000).default(2000),
    'The most tokens in a GraphQL document.',
  ),
  graphqlDepth: setting(
    'PROBATIVE_MAX_GRAPHQL_DEPTH',
    whole(2, 100).default(20),
    'The deepest nesting of GraphQL fields.',
  ),
  graphqlAliases: setting(
    'PROBATIVE_MAX_GRAPHQL_ALIASES',
    whole(1, 10_000).default(100),
    'The most aliases in a GraphQL operation, and uses of one field name in a document.',
  ),
  graphqlCost: setting(
    'PROBATIVE_MAX_GRAPHQL_COST',
    whole(100, 1e9).default(250_000),
    'The most that a GraphQL answer may cost: 1 for each scalar in it, and 5 for each other field.',
  ),
  requestRejections: setting(
    'PROBATIVE_MAX_REJECTIONS',
    whole(1, 1e9).default(5000),
    'Rejections after which the rest of a request is not read.',
  ),
  bulkBytes: setting(
    'PROBATIVE_MAX_BULK_BYTES',
    whole(1024, 65_536 * MIB).default(96 * MIB),
    'What the uploads under way may hold together, in each process. Further ones get 503 and `Retry-After`.',
  ),
  statementTimeoutMs: setting(
    'PROBATIVE_STATEMENT_TIMEOUT_MS',
    whole(0, 3_600_000).default(30_000),
    'How long PostgreSQL may spend on one statement; 0 for no limit. Not for migrations, projections or embedded mode.',
  ),
  headersTimeoutMs: setting(
    'PROBATIVE_HEADERS_TIMEOUT_MS',
    whole(100, 3_600_000).default(20_000),
    "How long a request's headers may take to arrive.",
  ),
  requestTimeoutMs: setting(
    'PROBATIVE_REQUEST_TIMEOUT_MS',
    whole(100, 3_600_000).default(120_000),
    'How long a whole request may take to arrive.',
  ),
  shutdownDelayMs: setting(
    'PROBATIVE_SHUTDOWN_DELAY_MS',
    whole(0, 600_000).default(0),
    'How long `serve` goes on answering after SIGTERM while `/readyz` fails, so that a load balancer can notice.',
  ),
  otlpEndpoint: setting(
    'OTEL_EXPORTER_OTLP_ENDPOINT',
    httpUrl.optional(),
    'An OTLP/HTTP collector. Spans go to `/v1/traces` under it.',
  ),
  otlpTracesEndpoint: setting(
    'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
    httpUrl.optional(),
    'The full address for spans, in place of that. With neither, there is no tracing.',
  ),
  otlpProtocol: setting(
    'OTEL_EXPORTER_OTLP_PROTOCOL',
    text.default('http/protobuf'),
    '`http/protobuf` or `http/json`.',
  ),
  logLevel: setting(
    'PROBATIVE_LOG_LEVEL',
    z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    'The least level to log: debug, info, warn, error or silent. On a terminal, warn.',
  ),
};

export type Settings = { readonly [Name in keyof typeof settings]: z.output<(typeof settings)[Name]['schema']> };
