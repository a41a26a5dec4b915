/** What a finding is about. A part that does not apply, or that the evidence does not give, is absent. */
export interface Subject {
  release?: string;
  framework?: string;
  transport?: string;
  scenario?: string;
  control?: string;
  actor?: string;
  policyVersion?: string;
  suite?: string;
  /** The model, agent or variant. */
  subject?: string;
  score?: string;
  task?: string;
  /** What a profile's check asks. */
  check?: string;
  sender?: string;
}
