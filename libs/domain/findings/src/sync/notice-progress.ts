import { z } from 'zod';
import { canonicalJson, readPayload, sha256Hex, streamName, type Draft, type LedgerEvent } from '#lib/domain/events';

const NOTICE_PROGRESS = 'probative.route.progress';

const progressSchema = z.object({
  /** When the route was first in use. It stands in for a start date. */
  since: z.iso.datetime(),
  /** Every call that the events before this made due has been announced. */
  cursor: z.array(z.int().nonnegative()),
});

/** How far a route has come in announcing calls. */
export type NoticeProgress = z.infer<typeof progressSchema>;

export function progressDraft(route: string, { since, cursor }: NoticeProgress): Draft {
  const text = canonicalJson({ since, cursor });
  return {
    ...progressChain(route),
    identity: sha256Hex(text),
    occurredAt: null,
    details: {},
    data: Buffer.from(text),
  };
}

export const progressChain = (route: string): Pick<Draft, 'type' | 'stream'> => ({
  type: NOTICE_PROGRESS,
  stream: streamName('route', route),
});

export const progressOf = (event: LedgerEvent): NoticeProgress | null => readPayload(event, progressSchema);
