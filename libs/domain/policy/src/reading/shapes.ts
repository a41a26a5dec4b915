import type { JsonObject } from '#lib/domain/events';
import { platformOf } from '../platforms/platforms.js';
import type { CallShape } from './call.js';
import { plainCall, twilioTranscript } from './plain-call.js';

/** After the platforms' own, the first that recognises a document reads it. */
const SHAPES: CallShape[] = [plainCall, twilioTranscript];

export const callShapeOf = (value: JsonObject): CallShape | undefined =>
  platformOf(value) ?? SHAPES.find((shape) => shape.recognises(value));
