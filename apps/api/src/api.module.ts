import { Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { GraphQLModule, GraphQLSchemaBuilderModule, GraphQLSchemaFactory } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyRequest } from 'fastify';
import { lexicographicSortSchema, printSchema } from 'graphql';
import type { KindName } from '#lib/domain/kinds';
import { Config } from '#lib/platform/config';
import { Stores } from '#lib/read/queries';
import { EventLog, Ledger } from '#lib/write/ledger';
import { Projector } from '#lib/read/projections';
import { campaignResolvers } from './campaigns/resolvers.js';
import { citedEventsResolver } from './ledger/cites.js';
import { AuditController } from './exports/audit.controller.js';
import { ExportsResolver } from './exports/exports.resolver.js';
import { ProofsResolver } from './exports/proofs.resolver.js';
import { WitnessesResolver } from './exports/witnesses.resolver.js';
import { OccurrenceType } from './findings/finding.types.js';
import { FindingsResolver } from './findings/findings.resolver.js';
import { FindingSyncResolver } from './findings/sync.resolver.js';
import { TriageResolver } from './findings/triage.resolver.js';
import { GraphiqlController } from './graphiql/graphiql.controller.js';
import { formatErrors } from './graphql/errors.js';
import { limitedBy } from './graphql/limits/limited.js';
import { Loaders } from './graphql/loaders.js';
import { Pager } from './graphql/pages.js';
import { ApiKeysResolver } from './keys/api-keys.resolver.js';
import { withPartyRules } from './keys/party-rules.js';
import { EventsResolver } from './ledger/events.resolver.js';
import { LedgerResolver } from './ledger/ledger.resolver.js';
import { ErasuresResolver } from './privacy/erasures.resolver.js';
import { HoldsResolver } from './privacy/holds.resolver.js';
import { ReadsResolver } from './privacy/reads.resolver.js';
import { recordRead } from './privacy/record-reads.js';
import { VaultResolver } from './privacy/vault.resolver.js';
import { SendersResolver } from './senders/senders.resolver.js';
import { sessionResolvers } from './sessions/resolvers.js';
import { trialResolvers } from './trials/resolvers.js';

const OF_KINDS: Record<KindName, Type[]> = {
  campaigns: campaignResolvers,
  sessions: sessionResolvers,
  trials: trialResolvers,
  senders: [SendersResolver],
};

const resolvers = [
  ...Object.values(OF_KINDS).flat(),
  EventsResolver,
  LedgerResolver,
  ApiKeysResolver,
  ErasuresResolver,
  HoldsResolver,
  ReadsResolver,
  VaultResolver,
  ProofsResolver,
  ExportsResolver,
  WitnessesResolver,
  FindingsResolver,
  TriageResolver,
  FindingSyncResolver,
  citedEventsResolver(OccurrenceType),
];

const guarded = ({ hooks, transformSchema, ...rest }: ReturnType<typeof limitedBy>): ReturnType<typeof limitedBy> => ({
  ...rest,
  hooks: { ...hooks, onResolution: recordRead },
  transformSchema: async (schema) => withPartyRules((await transformSchema?.(schema)) ?? schema),
});

/** Needs the ledger, the log and the stores from a global module. */
@Module({
  imports: [
    GraphQLModule.forRootAsync<MercuriusDriverConfig>({
      driver: MercuriusDriver,
      inject: [Config, Stores, Ledger, EventLog, Projector],
      useFactory: (config: Config, ...stores: ConstructorParameters<typeof Loaders>) => ({
        autoSchemaFile: true,
        sortSchema: true,
        // Mercurius checks the schema too, and every command pays for starting.
        buildSchemaOptions: { skipCheck: true },
        // Leave `jit` off: it coerces variables differently from graphql-js, so a query would fail from its second use.
        ...guarded(limitedBy(config)),
        // Mercurius's own GraphiQL loads from a CDN.
        graphiql: false,
        context: ({ principal }: FastifyRequest) => ({ principal, loaders: new Loaders(...stores) }),
        errorFormatter: formatErrors,
      }),
    }),
  ],
  controllers: [AuditController, GraphiqlController],
  providers: [Pager, ...resolvers],
})
export class ApiModule {}

/** The schema as SDL, built without a database. */
export async function printApiSchema(): Promise<string> {
  const app = await NestFactory.createApplicationContext(GraphQLSchemaBuilderModule, { logger: false });
  try {
    return `${printSchema(lexicographicSortSchema(await app.get(GraphQLSchemaFactory).create(resolvers)))}\n`;
  } finally {
    await app.close();
  }
}
