import type { JsonObject } from '#lib/domain/events';
import { bland } from './bland.js';
import { connect } from './connect.js';
import { elevenlabs } from './elevenlabs.js';
import { livekit } from './livekit.js';
import type { Platform } from './platform.js';
import { retell } from './retell.js';
import { vapi } from './vapi.js';
import { vcon } from './vcon.js';

/** By their names in `POST /v1/calls/PLATFORM`. */
export const PLATFORMS = { vapi, retell, elevenlabs, bland, connect, vcon, livekit };
export type PlatformName = keyof typeof PLATFORMS;
export const PLATFORM_NAMES = Object.keys(PLATFORMS) as PlatformName[];

const ALL = Object.values(PLATFORMS);

/** Other evidence may carry a platform's fields as extras. No platform writes these. */
const isOtherEvidence = (value: JsonObject): boolean =>
  Array.isArray(value.turns) ||
  ['turn_id', 'control_arm', 'policy_decision', 'execution_context'].some((key) => key in value) ||
  ('scenario' in value && 'pass' in value) ||
  ('session_id' in value && 'request_id' in value && 'event_type' in value) ||
  (typeof value.kind === 'string' && value.kind.startsWith('probative.'));

export const platformOf = (value: JsonObject): Platform | undefined =>
  isOtherEvidence(value) ? undefined : ALL.find((platform) => platform.recognises(value));

/** A platform's call may be this long as written, if it fits in a record without what is never read. */
export const LONG_CALL_BYTES = 8 * 1024 * 1024;
