import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { ApiKeys, Authenticator, Parties } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { Exporter, HaltingLog, Notary, SignedHistory } from '#lib/deliver/exports';
import { Witnesses } from '#lib/deliver/witness';
import { Readiness } from '#lib/platform/http';
import { Stores } from '#lib/read/queries';
import { ActivePolicy, Decider } from '#lib/write/decisions';
import { Broker } from '#lib/write/kafka';
import { EventLog, Ledger, Recording } from '#lib/write/ledger';
import { Eraser, Holds, Vault } from '#lib/write/privacy';
import { Projector } from '#lib/read/projections';
import { Metrics } from '#lib/platform/telemetry';
import { TrackerSync } from '#lib/deliver/trackers';
import { HealthController } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { OpenApiController } from './openapi/openapi.controller.js';
import type { Runtime } from './runtime.js';

@Module({ controllers: [HealthController, MetricsController, OpenApiController] })
class ServerModule {}

/** Gives the services their stores. */
export function serverModule(runtime: Runtime, modules: Type[]): DynamicModule {
  const { config, db, ledger, log, projector, recording, readiness, broker, logger, routing, vault } = runtime;
  const stores = new Stores(db, ledger);
  const { policies, findings } = stores;
  const activePolicy = new ActivePolicy(config, ledger, (name) => policies.named(name));
  const { notary, witnesses } = runtime;
  const holds = new Holds(ledger, log, vault);
  const providers = [
    { provide: Holds, useValue: holds },
    { provide: Eraser, useValue: new Eraser(ledger, log, vault, holds, () => policies.registry()) },
    ...(vault ? [{ provide: Vault, useValue: vault }] : []),
    { provide: Config, useValue: config },
    { provide: ApiKeys, useValue: runtime.apiKeys },
    { provide: Authenticator, useValue: runtime.authenticator },
    { provide: Parties, useValue: new Parties(ledger) },
    { provide: Ledger, useValue: ledger },
    { provide: Notary, useValue: notary },
    { provide: Exporter, useValue: new Exporter(ledger, log, notary, witnesses, projector, config) },
    { provide: Witnesses, useValue: witnesses },
    { provide: SignedHistory, useValue: runtime.signed },
    { provide: HaltingLog, useValue: runtime.halting },
    { provide: Projector, useValue: projector },
    { provide: EventLog, useValue: log },
    { provide: Recording, useValue: recording },
    { provide: Metrics, useValue: runtime.metrics },
    { provide: Readiness, useValue: readiness },
    ...(broker ? [{ provide: Broker, useValue: broker }] : []),
    ...[stores, ...(Object.values(stores) as object[])].map((store) => ({
      provide: store.constructor,
      useValue: store,
    })),
    { provide: ActivePolicy, useValue: activePolicy },
    { provide: Decider, useValue: new Decider(config, ledger, log, activePolicy) },
    { provide: TrackerSync, useValue: new TrackerSync({ db, log, logger, config, routing, findings, projector }) },
  ];
  return {
    module: ServerModule,
    global: true,
    imports: modules,
    providers,
    exports: providers,
  };
}
