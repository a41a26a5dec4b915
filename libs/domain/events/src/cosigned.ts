import { z } from 'zod';
import { checkpointText, parseCheckpoint, sha256Hex, type Checkpoint, type Cosignature } from '#lib/domain/proofs';
import { readPayload, type Draft } from './envelope.js';
import { nameSchema } from './names.js';
import { exactTimeSchema } from './time.js';

/** Cosignatures are events, so that a move or a refill keeps the times that they prove. */
export const COSIGNED = 'probative.cosigned';
export const WITNESSES_STREAM = 'witnesses';

export interface CosignedCheckpoint extends Checkpoint, Cosignature {
  /** Its verifier key. */
  witness: string;
}

const oneLine = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,400}\n?$/u);

const payloadSchema = z.object({
  witness: oneLine,
  cosigned: z.array(
    z
      .object({ checkpoint: z.string(), at: exactTimeSchema, line: oneLine })
      .transform(({ checkpoint, ...rest }) => ({ ...parseCheckpoint(checkpoint), ...rest }))
      .refine(({ origin }) => nameSchema.safeParse(origin).success),
  ),
});

/** What one witness cosigned in one round. */
export function cosignedDraft(witness: string, all: CosignedCheckpoint[]): Draft {
  const cosigned = all.map((each) => ({ checkpoint: checkpointText(each), at: each.at, line: each.line }));
  const data = Buffer.from(JSON.stringify({ witness, cosigned } satisfies z.input<typeof payloadSchema>));
  return { type: COSIGNED, stream: WITNESSES_STREAM, identity: sha256Hex(data), occurredAt: null, details: {}, data };
}

export function cosignedIn(event: Draft): CosignedCheckpoint[] {
  const payload = event.type === COSIGNED ? readPayload(event, payloadSchema) : null;
  return payload?.cosigned.map((each) => ({ ...each, witness: payload.witness })) ?? [];
}
