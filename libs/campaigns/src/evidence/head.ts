import { compareNaturally, latestTime, unique } from '#lib/events';
import { PLAYBOOK_PHASE } from '../formats/turn.js';
import type { Profile } from '../profiles/profile.js';
import { releaseOfRef } from '../streams.js';
import type { Fact, FactKind } from './facts.js';
import { KINDS } from './kinds.js';

/** A value with the place it came from, so that the best-placed one wins in any order of arrival. */
export interface Label {
  value: string;
  rank: number;
  identity: string;
}

/** What is needed to find and order a campaign without reading its evidence. */
export interface CampaignHead {
  id: string;
  release: Label | null;
  framework: Label | null;
  transport: Label | null;
  /** True once there is a summary. */
  finished: boolean;
  completedAt: string | null;
  newestEvidenceAt: string | null;
  hasRuns: boolean;
  /** True once the stream holds a correction, in force or not. */
  corrected: boolean;
  /** Retracted or superseded as a whole. */
  withdrawn: boolean;
}

type Labelled = 'release' | 'framework' | 'transport';

const PRECEDENCE: Record<Labelled, FactKind[]> = {
  release: ['summary', 'meta', 'run', 'turn', 'dryRun'],
  framework: ['summary', 'meta', 'report', 'run', 'turn'],
  transport: ['report', 'baseline', 'run'],
};

/** What one file says about its campaign. */
export function labelsOf(fact: Fact): Partial<Record<Labelled, string | null>> {
  switch (fact.kind) {
    case 'summary':
    case 'meta':
      return { release: fact.record.ai_memory_git_ref, framework: fact.record.agent_group };
    case 'report':
      return { framework: fact.record?.agent_group, transport: fact.record?.tls_mode };
    case 'baseline':
      return { transport: fact.record.per_node.map((node) => node?.functional_probes.tls_mode).find(Boolean) };
    case 'run':
      return { release: fact.record.release, framework: fact.record.agent_group, transport: fact.record.tls_mode };
    case 'turn':
      return { release: fact.record.release, framework: fact.record.agent_framework };
    case 'dryRun':
      return { release: fact.record.release };
    default:
      return {};
  }
}

export function emptyHead(id: string): CampaignHead {
  return {
    id,
    release: null,
    framework: null,
    transport: null,
    finished: false,
    completedAt: null,
    newestEvidenceAt: null,
    hasRuns: false,
    corrected: false,
    withdrawn: false,
  };
}

export function isPlaybookFact(fact: Fact): fact is Fact<'run' | 'turn'> {
  return fact.kind === 'run' || (fact.kind === 'turn' && fact.record.phase === PLAYBOOK_PHASE);
}

/** Commutative: the same facts in any order give the same head. A corrected head needs the whole stream instead. */
export function advanceHead(head: CampaignHead, fact: Fact): CampaignHead {
  if (fact.kind === 'correction') return { ...head, corrected: true };
  const kind = KINDS.get(fact.kind);
  if (!kind || kind.published) return head;
  const labels = labelsOf(fact);
  const best = (name: Labelled, value: string | null | undefined): Label | null => {
    const current = head[name];
    const rank = PRECEDENCE[name].indexOf(fact.kind);
    if (!value || (current && (current.rank - rank || compareNaturally(current.identity, fact.identity)) <= 0))
      return current;
    return { value, rank, identity: fact.identity };
  };
  return {
    id: head.id,
    corrected: head.corrected,
    withdrawn: head.withdrawn,
    release: best('release', labels.release && releaseOfRef(labels.release)),
    framework: best('framework', labels.framework),
    transport: best('transport', labels.transport),
    finished: head.finished || fact.kind === 'summary',
    completedAt: fact.kind === 'summary' ? fact.record.completed_at : head.completedAt,
    newestEvidenceAt: latestTime(head.newestEvidenceAt, fact.occurredAt ?? fact.receivedAt),
    hasRuns: head.hasRuns || isPlaybookFact(fact),
  };
}

/** When no file names the transport, a word of the id may, if the profile knows that word as one. */
export function transportOf(head: CampaignHead, profile: Profile): string | null {
  if (head.transport) return head.transport.value;
  const known = unique(profile.substrate.matrix.map((cell) => cell.transport));
  return head.id.split(/[^A-Za-z0-9]+/).find((word) => known.includes(word)) ?? null;
}
