import { AuditResolver } from '../caveats/audit.resolver.js';
import { CaveatType } from '../caveats/caveat.types.js';
import { DisagreementType } from '../caveats/publication.types.js';
import { CorrectionsResolver, ReleaseCorrectionsResolver } from '../corrections/corrections.resolver.js';
import { ComparisonResolver, ReleaseHistoryResolver } from '../history/history.resolver.js';
import { ScenarioHistoryResolver } from '../history/scenario-history.resolver.js';
import { CampaignEventsResolver } from '../ledger/campaign-events.resolver.js';
import { citedEventsResolver } from '../ledger/cites.js';
import { CellResolver, CellsResolver } from '../playbook/cells.resolver.js';
import { ProfilesResolver, ReleasesResolver } from '../releases/releases.resolver.js';
import { RunListsResolver } from '../runs/run-lists.resolver.js';
import { RunsResolver } from '../runs/runs.resolver.js';
import { OperationsResolver, TurnsResolver } from '../turns/turns.resolver.js';
import { BlockerType, GateResolver } from '../verdicts/gate.resolver.js';
import { ConsistencyRowType, DoubtType, ReasonType, ReportType } from '../verdicts/verdict.types.js';
import { CampaignVerdictsResolver, ReleaseVerdictsResolver } from '../verdicts/verdicts.resolver.js';
import { CampaignsResolver } from './campaigns.resolver.js';

export const campaignResolvers = [
  ReleasesResolver,
  ProfilesResolver,
  CampaignsResolver,
  CellsResolver,
  CellResolver,
  RunListsResolver,
  RunsResolver,
  TurnsResolver,
  OperationsResolver,
  CampaignEventsResolver,
  CampaignVerdictsResolver,
  ReleaseVerdictsResolver,
  GateResolver,
  ReleaseHistoryResolver,
  ScenarioHistoryResolver,
  ComparisonResolver,
  CorrectionsResolver,
  ReleaseCorrectionsResolver,
  AuditResolver,
  ...[ReportType, ReasonType, DoubtType, BlockerType, ConsistencyRowType, CaveatType, DisagreementType].map(
    citedEventsResolver,
  ),
];
