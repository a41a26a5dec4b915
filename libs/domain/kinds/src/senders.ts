import {
  accountOf,
  declarationReader,
  senderOfStream,
  senderStream,
  SenderTally,
  type SenderAccount,
} from '#lib/domain/senders';
import type { BundleContext, BundledEvent, EvidenceKind, KindResults } from './kind.js';
import type { Output } from './output.js';

/** Gaps need each sender's whole stream, so only a bundle of everything can recompute them. */
class SenderResults implements KindResults<{ senders: SenderAccount[] }> {
  readonly overview: { senders: SenderAccount[] };
  private tally?: SenderTally;

  constructor(private readonly context: BundleContext) {
    this.overview = { senders: context.holdsAll ? [] : (context.senders ?? []) };
  }

  addStream(name: string, bundled: BundledEvent[]): Output[] {
    const id = senderOfStream(name);
    if (id === null || !this.context.holdsAll) return [];
    if (this.tally?.sender.id !== id) this.finish();
    this.tally ??= SenderTally.empty(id);
    for (const { event } of bundled) if (event) this.tally.add(event);
    return [];
  }

  finish(): Output[] {
    if (this.tally) this.overview.senders.push(accountOf(this.tally));
    this.tally = undefined;
    return [];
  }

  report(): object {
    return {};
  }
}

export const senders = {
  streams: { [senderStream('')]: { role: 'tally', mayHoldSpeech: false } },
  readers: () => [declarationReader],
  claims: (value, source) => declarationReader.recognises(value, source),
  builtIns: [],
  results: (context) => new SenderResults(context),
} satisfies EvidenceKind;
