import type { JsonObject } from '#lib/domain/events';
import { platformOf } from '../platforms/platforms.js';
import type { CallShape } from './call.js';
import { plainCall } from './plain-call.js';

export const callShapeOf = (value: JsonObject): CallShape | undefined =>
  platformOf(value) ?? (plainCall.recognises(value) ? plainCall : undefined);
