import type { JsonObject } from '#lib/domain/events';
import { vapi } from '../platforms/vapi.js';
import type { CallShape } from './call.js';
import { plainCall, twilioTranscript } from './plain-call.js';

/** The first that recognises a document reads it. */
const SHAPES: CallShape[] = [vapi, plainCall, twilioTranscript];

export const callShapeOf = (value: JsonObject): CallShape | undefined =>
  SHAPES.find((shape) => shape.recognises(value));
