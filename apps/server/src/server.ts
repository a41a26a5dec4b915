import 'reflect-metadata';
import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ReadModelsGuard } from '#app/api';
import { GraphqlGuard } from '#lib/platform/http';
import { listenFault } from '#lib/platform/config';
import { TrackerSync } from '#lib/deliver/trackers';
import { connectionReleaser } from './connections.js';
import { createAdapter } from './http-adapter.js';
import { nestLogger } from './nest-logger.js';
import { ProblemFilter } from './problem.filter.js';
import type { Runtime } from './runtime.js';
import { serverModule } from './server.module.js';

export interface RunningServer {
  url: string;
  /** A credential with every scope, for commands on this machine. */
  key: string;
  /** Finishes the requests under way, then closes the runtime. */
  close: () => Promise<void>;
}

/** Runs one or more of the services on one port. The server owns the runtime from here on. */
export async function startServer(runtime: Runtime, modules: Type[]): Promise<RunningServer> {
  const { config, logger } = runtime;
  const app = await NestFactory.create<NestFastifyApplication>(
    serverModule(runtime, modules),
    createAdapter(runtime),
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its plain options as a class.
    {
      logger: nestLogger(logger),
      bodyParser: false,
      abortOnError: false,
    },
  );
  app.useGlobalFilters(new ProblemFilter());
  app.useGlobalGuards(new GraphqlGuard(), new ReadModelsGuard(runtime.projector));
  const releaseConnections = connectionReleaser(app.getHttpServer());
  const close = async (): Promise<void> => {
    releaseConnections();
    // A manual sync is a request under way, which must not wait for a tracker.
    app.get(TrackerSync).stop();
    runtime.projector.abandonRebuilds();
    await app.close();
    await runtime.close();
  };

  try {
    await app.listen(config.port, config.host);
  } catch (cause) {
    await close();
    throw listenFault(config, cause);
  }
  return { url: await app.getUrl(), key: runtime.authenticator.localSecret, close };
}
