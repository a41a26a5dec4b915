import type { VNode } from 'preact';
import { describeRestore, type Restore } from '#lib/domain/events';
import { describeSender, isTroubled, type SenderAccount } from '#lib/domain/senders';
import { Notice } from '../parts/layout.js';

export function Restores({ restores }: { restores: Restore[] }): VNode | null {
  if (restores.length === 0) return null;
  return (
    <Notice tone="warn" title="The ledger has lost signed events, and went on under a new origin.">
      {restores.map((restore) => (
        <p>{describeRestore(restore)}</p>
      ))}
    </Notice>
  );
}

export function SenderGaps({ senders }: { senders: SenderAccount[] }): VNode | null {
  const troubled = senders.filter(isTroubled);
  if (troubled.length === 0) return null;
  return (
    <Notice tone="warn" title="Numbered records are missing or misnumbered, so figures may lack them.">
      {troubled.map((sender) => (
        <p>
          <strong>{sender.id}</strong>: {describeSender(sender)}.
        </p>
      ))}
    </Notice>
  );
}
