import { mayHoldSpeech } from '#lib/domain/kinds';
import { can, type Principal } from '#lib/platform/access';
import { isErased, type Fault, type LedgerEvent } from '#lib/domain/events';
import { READS_STREAM } from '#lib/domain/policy';
import type { Loaders } from '../graphql/loaders.js';

/** Whether to hide the event's payload, and with it every digest from which short speech could be guessed. */
export function isWithheld(event: LedgerEvent, caller: Principal): boolean {
  if (event.stream === READS_STREAM) return !can(caller, 'admin');
  return isErased(event) || (mayHoldSpeech(event) && !can(caller, 'text'));
}

/** Whether to give what may hold an event's speech. If so, the read is noted. */
export function reveals(event: LedgerEvent, caller: Principal, load: Loaders): boolean {
  if (isWithheld(event, caller)) return false;
  if (mayHoldSpeech(event)) load.reading.add([event]);
  return true;
}

/** A path quotes the record's own keys, and an unforeseen error may quote any of it. */
export function faultWithoutSpeech({ message }: Fault): { path: null; message: string } {
  return { path: null, message: message.replace(/^(could not be read):.*/s, '$1') };
}
