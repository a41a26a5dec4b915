import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ProbativeError, receiptSchema } from '#lib/domain/events';
import { receiptPage, UPLOAD_HINTS, type PageContent } from '#lib/domain/pages';
import { problemSchema } from '#lib/platform/http';
import { askAs } from './query-as.js';
import { EVIDENCE_ROUTE } from './show-page.js';

const replySchema = receiptSchema.extend({ status: z.int().optional(), detail: z.string().optional() });

/** Passes a form of files to the server's own intake, with the reader's credential. */
export async function upload(request: FastifyRequest): Promise<PageContent> {
  const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  const form = await new Response(new Uint8Array(body), { headers }).formData().catch(() => null);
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
