import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ProbativeError, receiptSchema } from '#lib/domain/events';
import { receiptPage, UPLOAD_HINTS, type PageContent } from '#lib/domain/pages';
import { problemSchema } from '#lib/platform/http';
import { askAs } from './query-as.js';
import { EVIDENCE_ROUTE } from './show-page.js';

const replySchema = receiptSchema.extend({ status: z.int().optional(), detail: z.string().optional() });

const partsOf = ({ body, headers }: FastifyRequest): { body: Buffer; headers: { 'content-type': string } } => ({
  body: Buffer.isBuffer(body) ? body : Buffer.alloc(0),
  headers: { 'content-type': headers['content-type'] ?? '' },
});

/** Null if the body is no form, or was not read. */
export function formOf(request: FastifyRequest): Promise<FormData | null> {
  const { body, headers } = partsOf(request);
  return new Response(new Uint8Array(body), { headers }).formData().catch(() => null);
}

/** Passes a form of files to the server's own intake, with the reader's credential. */
export async function upload(request: FastifyRequest): Promise<PageContent> {
  const { body, headers } = partsOf(request);
  const form = await formOf(request);
  if (!form?.getAll('files').some((file) => typeof file !== 'string' && file.name !== ''))
    throw new ProbativeError('BAD_INPUT', 'Choose at least one file.');
  const query = new URLSearchParams({ wait: 'true' });
  for (const name of Object.keys(UPLOAD_HINTS)) {
    const value = form.get(name);
    if (typeof value === 'string' && value.trim() !== '') query.set(name, value.trim());
  }
  const reply = await askAs(request, `${EVIDENCE_ROUTE}?${query.toString()}`, body, headers);
  const receipt = replySchema.safeParse(reply).data;
  if (receipt) return receiptPage(receipt, receipt.status === 400 ? receipt.detail : undefined);
  const { code, detail } = problemSchema.parse(reply);
  throw code === 'INTERNAL' ? new Error('An upload of the console failed.') : new ProbativeError(code, detail);
}
