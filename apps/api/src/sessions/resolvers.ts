import { citedEventsResolver } from '../ledger/cites.js';
import { MeasurementsResolver } from '../measurements/measurements.resolver.js';
import { BacktestResolver } from './backtest.resolver.js';
import { ChangedDecisionType } from './backtest.types.js';
import { DistributionResolver } from './distribution.resolver.js';
import { PoliciesResolver } from './policies.resolver.js';
import { RatesResolver } from './rates.resolver.js';
import { ActType, ReviewType, WithdrawalType } from './review.types.js';
import { reasonResolver, ReviewsResolver } from './reviews.resolver.js';
import { ReplayResolver } from './replay.resolver.js';
import { DisclosureType, HumanRequestType, OptOutType, SessionTurnType, ViolationType } from './session.types.js';
import { SessionsResolver } from './sessions.resolver.js';
import { SpokenTextResolver } from './spoken-text.js';
import { referredTurnResolver, SessionTurnsResolver, ViolationsResolver } from './turns.resolver.js';

export const sessionResolvers = [
  SessionsResolver,
  SpokenTextResolver,
  DistributionResolver,
  RatesResolver,
  ReviewsResolver,
  ...[ActType, ReviewType, WithdrawalType].map(reasonResolver),
  PoliciesResolver,
  SessionTurnsResolver,
  ViolationsResolver,
  ReplayResolver,
  BacktestResolver,
  MeasurementsResolver,
  referredTurnResolver(DisclosureType, 'The first turn that shows it.'),
  referredTurnResolver(HumanRequestType, 'The turn that asked.'),
  referredTurnResolver(OptOutType, 'The turn that asked.'),
  ...[SessionTurnType, ViolationType, ChangedDecisionType].map(citedEventsResolver),
];
