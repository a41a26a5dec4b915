// What one answer leaves for the next page, in a cookie: an address could claim anything, and would hold what was typed.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Config } from '#lib/platform/config';
import { readCookie, writeCookie } from '#lib/platform/http';

/** Long enough to sign in. */
const LIFE_SECONDS = 900;
/** A browser drops a longer cookie. */
const MAX_LENGTH = 3900;
export const MAX_NOTE_BYTES = 64 * 1024;

export class Note<Value> {
  constructor(
    private readonly name: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  /** False if it is too long. */
  leave(reply: FastifyReply, config: Config, value: Value): boolean {
    const packed = deflateRawSync(JSON.stringify(value)).toString('base64url');
    if (packed.length <= MAX_LENGTH) writeCookie(reply, config, this.name, packed, LIFE_SECONDS);
    return packed.length <= MAX_LENGTH;
  }

  read(request: FastifyRequest): Value | undefined {
    const packed = readCookie(request, this.name);
    if (!packed) return undefined;
    try {
      const text = inflateRawSync(Buffer.from(packed, 'base64url'), { maxOutputLength: MAX_NOTE_BYTES }).toString();
      return this.schema.parse(JSON.parse(text));
    } catch {
      // Not one of ours.
      return undefined;
    }
  }

  remove(reply: FastifyReply, config: Config): void {
    writeCookie(reply, config, this.name, null);
  }
}

/** For the page at `address`: that a form was accepted, or what was typed into one when its sender was signed out. */
export const formNote = new Note(
  'probative-form',
  z.object({
    address: z.string(),
    done: z.string().optional(),
    draft: z
      .object({ form: z.string(), fields: z.array(z.tuple([z.string(), z.string()])), message: z.string() })
      .optional(),
  }),
);
