import { sha256Hex, shellWord } from '#lib/domain/events';
import { CLASS_MEANINGS, ENDINGS, RULES, type Finding, type Shown } from '#lib/domain/findings';
import type { IssueBlock, IssueContent } from '../tracker.js';

const MAX_MESSAGE = 2000;

const paragraph = (text: string): IssueBlock => ({ kind: 'paragraph', text });

export const consoleUrl = (publicUrl: string, path: string): string => publicUrl.replace(/\/+$/, '') + path;

function shortened(text: string): string {
  return text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE).replace(/\p{Cs}$/u, '')}…` : text;
}

function commandsOf({ fingerprint, latest, subject }: Finding): string {
  const exporting = (option: string, id: string, more = ''): string =>
    `probative export --${option}=${shellWord(id)}${more} -o evidence.zip`;
  const commands = [`probative findings show ${fingerprint}`];
  if (latest.sessionId !== null) commands.push(exporting('session', latest.sessionId, ' --redact'));
  else if (latest.campaignId !== null) commands.push(exporting('campaign', latest.campaignId));
  else if (subject.release !== undefined) commands.push(exporting('release', subject.release));
  return commands.join('\n');
}

function factsOf(finding: Finding): IssueBlock {
  const { subject, latest } = finding;
  const rows: [string, string | null | undefined][] = [
    ['Status', finding.status],
    ['Severity', finding.severity],
    ['Class', `${finding.class}. ${CLASS_MEANINGS[finding.class]}`],
    ['Release', subject.release],
    ['Framework', subject.framework],
    ['Transport', subject.transport],
    ['Scenario', subject.scenario],
    ['Control', subject.control],
    ['Actor', subject.actor],
    ['Policy version', subject.policyVersion],
    ['Suite', subject.suite],
    ['Subject', subject.subject],
    ['Score', subject.score],
    ['Task', subject.task],
    ['Sender', subject.sender],
    ['Occurrences', String(finding.occurrenceCount)],
    ['First seen', finding.firstSeenAt],
    ['Last seen', latest.at],
    ['Last seen in', latest.sessionId ?? latest.campaignId ?? latest.evaluationId],
    ['Resolved in', finding.resolvedIn],
  ];
  return { kind: 'facts', rows: rows.filter((row): row is [string, string] => typeof row[1] === 'string') };
}

/** Reasons given in triage are left out: a person may have quoted a call. */
export function contentOf(finding: Finding, revision: number, publicUrl: string | undefined): IssueContent {
  const { fingerprint, title, rule, severity, status, subject, occurrenceCount, firstSeenAt, resolvedIn } = finding;
  const { at, campaignId, sessionId, evaluationId } = finding.latest;
  const latest = { at, campaignId, sessionId, evaluationId, message: shortened(finding.latest.message) };
  const url = publicUrl && consoleUrl(publicUrl, `/findings/${fingerprint}`);
  const blocks: IssueBlock[] = [
    paragraph(RULES[rule].meaning),
    paragraph(latest.message),
    factsOf(finding),
    paragraph('To get the evidence:'),
    { kind: 'code', text: commandsOf(finding) },
  ];
  if (url) blocks.push({ kind: 'link', text: 'Open the finding', url });
  const facts = { rule, severity, status, class: finding.class, subject, occurrenceCount, firstSeenAt, resolvedIn };
  return { fingerprint, revision, title, blocks, data: { fingerprint, title, ...facts, latest, url } };
}

export function withdrawnContent(fingerprint: string, revision: number, title: string): IssueContent {
  const data = { fingerprint, title, status: 'WITHDRAWN' };
  return { fingerprint, revision, title, blocks: [paragraph(ENDINGS.WITHDRAWN)], data };
}

export const withNotice = (content: IssueContent, notice: string): IssueContent => ({
  ...content,
  blocks: [paragraph(notice), ...content.blocks],
});

/** Covers only the blocks: they hold everything in `data`, in a fixed order. */
export const digestOf = ({ blocks }: IssueContent): string => sha256Hex(JSON.stringify(blocks)).slice(0, 32);

export const shownOf = (content: IssueContent, finding: Finding | null): Shown => ({
  title: content.title,
  digest: digestOf(content),
  latestAt: finding?.latest.at ?? null,
  occurrences: finding?.occurrenceCount ?? 0,
  at: new Date().toISOString(),
});
