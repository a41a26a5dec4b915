import { Args, Mutation, Resolver } from '@nestjs/graphql';
import { uniq } from 'es-toolkit';
import { Caller, Needs } from '#lib/platform/http';
import type { Principal } from '#lib/platform/access';
import { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import { triageDraft, type Finding } from '#lib/domain/findings';
import { admit } from '#lib/write/intake';
import { EventLog } from '#lib/write/ledger';
import { FindingStore } from '#lib/read/queries';
import { FindingType, TriageArgs } from './finding.types.js';

@Resolver(() => FindingType)
export class TriageResolver {
  constructor(
    private readonly store: FindingStore,
    private readonly log: EventLog,
    private readonly config: Config,
  ) {}

  @Needs('triage')
  @Mutation(() => [FindingType], {
    description:
      'Classifies, resolves or reopens findings, and returns them. Repeating it stores nothing. Needs the scope triage.',
  })
  async triageFindings(@Args() args: TriageArgs, @Caller() caller: Principal): Promise<Finding[]> {
    const fingerprints = uniq(args.fingerprints);
    if (fingerprints.length === 0 || fingerprints.length > this.config.pageRows) {
      throw new ProbativeError('BAD_INPUT', `Name from 1 to ${this.config.pageRows} findings, the page limit.`);
    }
    const request = {
      class: args.class ?? null,
      resolve: args.resolve,
      reopen: args.reopen,
      reason: args.reason,
      author: args.author ?? null,
    };
    const findings = await this.named(fingerprints);
    const drafts = findings.flatMap((finding) => triageDraft(finding, request) ?? []);
    const outcomes = drafts.length > 0 ? await this.log.append(admit(drafts, caller.name), { wait: true }) : [];
    if (!outcomes) {
      throw new ProbativeError(
        'UNAVAILABLE',
        'The triage is durable, and the projectors have not recorded it yet. Asking again is safe.',
      );
    }
    const overtaken = drafts.filter((_, i) => outcomes[i]?.status === 'conflict').map(({ stream }) => stream);
    if (overtaken.length === 0) return this.named(fingerprints);
    throw new ProbativeError(
      'CONFLICT',
      `Someone triaged ${overtaken.join(', ')} at the same moment, and their decision stands. Read it, and ask again to overrule it.`,
    );
  }

  private async named(fingerprints: string[]): Promise<Finding[]> {
    const all = new Map((await this.store.named(fingerprints)).map((finding) => [finding.fingerprint, finding]));
    return fingerprints.map((fingerprint) => {
      const finding = all.get(fingerprint);
      if (!finding) throw new ProbativeError('NOT_FOUND', `There is no finding "${fingerprint}".`);
      return finding;
    });
  }
}
