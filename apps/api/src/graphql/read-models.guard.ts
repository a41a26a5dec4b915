import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { GqlExecutionContext } from '@nestjs/graphql';
import type { GraphQLResolveInfo } from 'graphql';
import type { MercuriusContext } from 'mercurius';
import { ProbativeError } from '#lib/domain/events';
import type { Projector } from '#lib/read/projections';

/** These read no read model, so they answer however far behind the projections are. */
const LEDGER_FIELDS = new Set([
  'apiKeys',
  'checkpoints',
  'conflicts',
  'consistencyProof',
  'createApiKey',
  'event',
  'events',
  'ledger',
  'newestConflicts',
  'newestRejections',
  'rebuildReadModels',
  'rejections',
  'resumeLedger',
  'revokeApiKey',
  'signingKeys',
  'verifyLedger',
  'witnessCheckpoints',
]);

/** Holds each field of Query and Mutation back until the read models have all that was recorded before it. */
export class ReadModelsGuard implements CanActivate {
  /** The fields of a query share one wait. Each mutation has its own, since it must see those before it. */
  private readonly waits = new WeakMap<object, Promise<void>>();

  constructor(private readonly projector: Projector) {}

  async canActivate(host: ExecutionContext): Promise<boolean> {
    if (host.getType() === 'http') return true;
    const graphql = GqlExecutionContext.create(host);
    const { fieldName, parentType } = graphql.getInfo<GraphQLResolveInfo>();
    if (LEDGER_FIELDS.has(fieldName)) return true;
    await (parentType.name === 'Query' ? this.sharedWait(graphql.getContext()) : this.projector.caughtUp());
    return true;
  }

  private sharedWait(context: MercuriusContext): Promise<void> {
    const wait =
      this.waits.get(context) ??
      this.projector.figuresCaughtUp().catch((error: unknown) => {
        if (error instanceof ProbativeError && error.code === 'BEHIND') context.reply.header('retry-after', '1');
        throw error;
      });
    this.waits.set(context, wait);
    return wait;
  }
}
