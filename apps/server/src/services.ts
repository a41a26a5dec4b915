import type { Type } from '@nestjs/common';
import { ApiModule, WitnessingModule } from '#app/api';
import { ConsoleModule } from '#app/console';
import { ErasureModule, FindingsModule, ProjectorModule } from '#app/projector';
import { InboxModule, IngestModule } from '#app/ingest';
import { ProbativeError } from '#lib/domain/events';
import type { Runtime } from './runtime.js';

const SERVICES = {
  ingest: [IngestModule, InboxModule],
  projector: [ProjectorModule, ErasureModule],
  api: [ApiModule, ConsoleModule, WitnessingModule],
  findings: [FindingsModule],
};

/**
 * What a command runs for itself. It projects only when no projector is running: nothing would record its events
 * otherwise, and joining and leaving a live group would pause the others twice.
 */
export async function commandModules({ broker, config }: Runtime): Promise<Type[]> {
  // A broker that has never had a group has no coordinator to ask yet.
  const projected = !broker || (await broker.hasMembers(config.projectorGroup).catch(() => false));
  return [IngestModule, ApiModule, ...(projected ? [] : [ProjectorModule])];
}

/** The modules of the named services, or of all. */
export function serviceModules(names: string[] = Object.keys(SERVICES)): Type[] {
  return [...new Set(names)].flatMap((name) => {
    if (Object.hasOwn(SERVICES, name)) return SERVICES[name as keyof typeof SERVICES];
    throw new ProbativeError(
      'BAD_INPUT',
      `There is no service "${name}". Choose from ${Object.keys(SERVICES).join(', ')}.`,
    );
  });
}
