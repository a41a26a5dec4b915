import { ProbativeError } from '#lib/domain/events';
import { settings, type Setting, type Settings } from './settings.js';

export type Mode = 'embedded' | 'postgres' | 'cluster';
export type Overrides = Partial<Record<keyof Settings, string>>;

// A class, so that it can be injected by its type.
const WithSettings = Object as unknown as new () => Settings;

/** The validated settings: flags first, then the environment, then the defaults. */
export class Config extends WithSettings {
  constructor(environment: Record<string, string | undefined>, overrides: Overrides = {}) {
    super();
    const faults: string[] = [];
    for (const [name, { variable, schema }] of Object.entries<Setting>(settings)) {
      // An empty variable counts as unset, which is what a compose file gives for a missing one.
      const parsed = schema.safeParse(overrides[name as keyof Settings] ?? (environment[variable] || undefined));
      // The value is left out of the message: it may hold a password.
      if (parsed.success) Object.assign(this, { [name]: parsed.data });
      else
        faults.push(
          `${overrides[name as keyof Settings] === undefined ? variable : `the ${name} option`}: ${parsed.error.issues[0]?.message ?? 'invalid'}`,
        );
    }
    if (this.kafkaBrokers && !this.databaseUrl) faults.push('KAFKA_BROKERS needs DATABASE_URL as well');
    if (this.inboxTopic === this.kafkaTopic) faults.push('KAFKA_INBOX_TOPIC must differ from KAFKA_TOPIC');
    if (this.speechRetentionDays !== undefined && this.databaseUrl && !this.speechKeyFile)
      faults.push('PROBATIVE_SPEECH_RETENTION_DAYS needs PROBATIVE_SPEECH_KEY_FILE as well');
    if (!this.oidcIssuer !== !this.oidcAudience)
      faults.push('PROBATIVE_OIDC_ISSUER and PROBATIVE_OIDC_AUDIENCE go together');
    if (this.oidcClientId !== undefined && !this.oidcIssuer)
      faults.push('PROBATIVE_OIDC_CLIENT_ID needs PROBATIVE_OIDC_ISSUER as well');
    if (this.tracing && !['http/protobuf', 'http/json'].includes(this.otlpProtocol))
      faults.push('OTEL_EXPORTER_OTLP_PROTOCOL: must be http/protobuf or http/json');
    if (faults.length > 0) throw new ProbativeError('MISCONFIGURED', `Invalid setting. ${faults.join('; ')}.`);
  }

  get mode(): Mode {
    if (this.databaseUrl === undefined) return 'embedded';
    return this.kafkaBrokers ? 'cluster' : 'postgres';
  }

  /** What a sender's webhook posts may be signed with. With none, its route takes an API key. */
  secretsOf(sender: string): string[] {
    const secrets = new Map([
      ['twilio', [this.twilioAuthToken ?? [], this.twilioSharedKeys ?? []].flat()],
      ['vapi', this.vapiSecrets],
      ['retell', this.retellSecrets],
      ['elevenlabs', this.elevenlabsSecrets],
      ['bland', this.blandSecrets],
    ]);
    return secrets.get(sender) ?? [];
  }

  get tracing(): boolean {
    return (this.otlpTracesEndpoint ?? this.otlpEndpoint) !== undefined;
  }

  get projectorGroup(): string {
    return this.kafkaGroup ?? `${this.kafkaTopic}.projectors`;
  }

  get keyTopic(): string {
    return `${this.kafkaTopic}.keys`;
  }

  get inboxTopic(): string {
    return this.kafkaInboxTopic ?? `${this.kafkaTopic}.inbox`;
  }
}
