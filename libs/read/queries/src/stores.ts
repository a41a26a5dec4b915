import type { Database, Ledger } from '#lib/write/ledger';
import { CampaignStore } from './campaigns/campaign-store.js';
import { ReleaseStore } from './campaigns/release-store.js';
import { RunStore } from './campaigns/run-store.js';
import { FindingStore } from './findings/finding-store.js';
import { MonitoringStore } from './monitoring-store.js';
import { PolicyStore } from './policy-store.js';
import { PrivacyStore } from './privacy-store.js';
import { SessionStore } from './session-store.js';
import { TrialStore } from './trial-store.js';

/** Everything that reads the read models. */
export class Stores {
  readonly campaigns: CampaignStore;
  readonly releases: ReleaseStore;
  readonly runs: RunStore;
  readonly sessions: SessionStore;
  readonly monitoring: MonitoringStore;
  readonly policies: PolicyStore;
  readonly privacy: PrivacyStore;
  readonly findings: FindingStore;
  readonly trials: TrialStore;

  constructor(db: Database, ledger: Ledger) {
    this.campaigns = new CampaignStore(db, ledger);
    this.trials = new TrialStore(db, ledger);
    this.releases = new ReleaseStore(db, ledger, this.campaigns, this.trials);
    this.runs = new RunStore(db, ledger);
    this.sessions = new SessionStore(db, ledger);
    this.monitoring = new MonitoringStore(db);
    this.policies = new PolicyStore(db);
    this.privacy = new PrivacyStore(db);
    this.findings = new FindingStore(db, ledger);
  }
}
