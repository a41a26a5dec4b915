import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit';
import { outrankedProfile, PROFILE, registeredProfiles } from '#lib/domain/campaigns';
import { isName, releaseOfRef, type Envelope, type Outcome, type Outranked } from '#lib/domain/events';
import { closesUntimedRun, countingEvaluations, evaluationOfStream, outrankedEvaluation } from '#lib/domain/trials';
import { Projector } from '#lib/read/projections';
import { TrialStore } from '#lib/read/queries';
import { Ledger } from '#lib/write/ledger';

/** Tells a sender that what it sent again will not decide the gate. */
@Injectable()
export class OutrankedDuplicates {
  constructor(
    private readonly ledger: Ledger,
    private readonly trials: TrialStore,
    private readonly projector: Projector,
  ) {}

  async among(sent: Envelope[], outcomes: Outcome[] | null): Promise<Outranked[]> {
    const duplicates = sent.filter(
      (each, i) => outcomes?.[i]?.status === 'duplicate' && (each.type === PROFILE || closesUntimedRun(each)),
    );
    if (duplicates.length === 0) return [];
    const profilesOf = memoize(async (stream: string) => registeredProfiles(await this.ledger.readStream(stream)));
    const evaluationsOf = memoize(async (release: string) => {
      await this.projector.caughtUp();
      return countingEvaluations(this.trials.evidence(), release);
    });
    const found: Outranked[] = [];
    for (const { type, stream, identity, details } of duplicates) {
      const [id, given] = [evaluationOfStream(stream), details.about?.release];
      const release = isName(given) ? releaseOfRef(given) : null;
      const outranked =
        type === PROFILE
          ? outrankedProfile(identity, await profilesOf(stream))
          : id && release && outrankedEvaluation(id, release, await evaluationsOf(release));
      if (outranked) found.push({ file: details.file, ...outranked });
    }
    return found;
  }
}
