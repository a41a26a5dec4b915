import type { FastifyReply } from 'fastify';
import type { ComponentChildren } from 'preact';
import { cookieCredential } from '#lib/platform/http';
import {
  addressForParty,
  consoleAddress,
  ConsoleFrame,
  CONTENT_POLICY,
  Facts,
  renderDocument,
  Reply,
  type ConsoleSection,
  type PageContent,
  type Visit,
} from '#lib/domain/pages';

interface Framed extends PageContent {
  visit: Visit | null;
  section?: ConsoleSection;
  notice?: ComponentChildren;
}

/** The fields that people fill in with words of their own. */
const WORDS = ['reason', 'author'];

export async function sendPage(reply: FastifyReply, page: Framed): Promise<void> {
  const signedIn = reply.statusCode !== 401 && cookieCredential(reply.request) !== undefined;
  const addressOf = page.visit?.viewer.actors ? addressForParty : consoleAddress;
  const render = (notice: ComponentChildren): Promise<string> =>
    renderDocument(page.title, <ConsoleFrame {...page} notice={notice} signedIn={signedIn} />, addressOf);
  let html = await render(page.notice);
  const draft = page.visit?.draft;
  // The page may no longer have the form, as when someone else has acted first.
  if (draft && !html.includes('id="refusal"')) {
    const typed = <Facts rows={draft.fields.filter(([name, value]) => WORDS.includes(name) && value)} />;
    html = await render([page.notice, <Reply id="refusal" tone="bad" title={draft.message} children={typed} />]);
  }
  await reply
    .type('text/html; charset=utf-8')
    .header('content-security-policy', `${CONTENT_POLICY}; frame-ancestors 'none'`)
    .header('referrer-policy', 'same-origin')
    .send(html);
}
