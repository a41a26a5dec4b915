import { z } from 'zod';
import { exactTimeSchema, type LedgerEvent } from '#lib/domain/events';
import { countNotable, notableEvents, type Ledger, type NotableKind, type ReceiptKey } from '#lib/write/ledger';
import type { ListArgs, Page, Pager } from '../graphql/pages.js';

const key = z.tuple([exactTimeSchema, z.int32(), z.int()]);
const keyOf = ({ receivedAt, shard, position }: LedgerEvent): ReceiptKey => [receivedAt, shard, position];

export const newestEvents = (
  pager: Pager,
  { db }: Ledger,
  kind: NotableKind,
  args: ListArgs,
): Promise<Page<LedgerEvent>> =>
  pager.list(
    args,
    { name: kind, key, keyOf },
    (seek) => notableEvents(db, kind, seek),
    () => countNotable(db, kind),
  );
