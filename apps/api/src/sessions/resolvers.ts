import { citedEventsResolver } from '../ledger/cites.js';
import { BacktestResolver } from './backtest.resolver.js';
import { ChangedDecisionType } from './backtest.types.js';
import { DistributionResolver } from './distribution.resolver.js';
import { PoliciesResolver } from './policies.resolver.js';
import { RenderingResolver } from './rendering.resolver.js';
import { ReplayResolver } from './replay.resolver.js';
import { SessionTurnType, ViolationType } from './session.types.js';
import { SessionsResolver } from './sessions.resolver.js';
import { SpokenTextResolver } from './spoken-text.js';

export const sessionResolvers = [
  SessionsResolver,
  SpokenTextResolver,
  DistributionResolver,
  PoliciesResolver,
  RenderingResolver,
  ReplayResolver,
  BacktestResolver,
  ...[SessionTurnType, ViolationType, ChangedDecisionType].map(citedEventsResolver),
];
