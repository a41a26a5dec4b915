import type { Command } from 'commander';
import { chunksOf, ProbativeError } from '#lib/events';
import { FINDING_CLASSES, type Finding, type FindingFilter, type Funnel } from '#lib/findings';
import type { ApiClient } from '../api-client.js';
import { FILTER_ARGUMENTS, FILTER_VARIABLES, filtering, filterOf, oneOf } from '../findings/filter.js';
import {
  DETAIL_FIELDS,
  detailPage,
  FINDING_FIELDS,
  FUNNEL_FIELDS,
  funnelPage,
  listPage,
  type FindingDetail,
} from '../findings/pages.js';
import { examples, globalsOf } from '../options.js';
import { pageWidth, plural, printJson, printPage } from '../output.js';
import { paragraph, type Block } from '../page/blocks.js';
import { renderText } from '../page/text.js';
import { unknownId } from '../unknown-id.js';
import { withStore } from '../with-store.js';
import { addFindingsSync } from './findings-sync.js';

interface TriageOptions {
  as?: string;
  resolve?: boolean;
  reason: string;
  author?: string;
}

const LIST = `query (${FILTER_VARIABLES}, $after: String) {
  page: findings(${FILTER_ARGUMENTS}, after: $after) { nodes { ${FINDING_FIELDS} } pageInfo { hasNextPage endCursor } } }`;
const SHOW = `query ($fingerprint: ID!) { finding(fingerprint: $fingerprint) { ${DETAIL_FIELDS} } }`;
const FUNNEL = `query (${FILTER_VARIABLES}) { funnel: findingFunnel(${FILTER_ARGUMENTS}) { ${FUNNEL_FIELDS} } }`;
const TRIAGE = `mutation ($fingerprints: [ID!]!, $as: FindingClass, $resolve: Boolean! = false, $reason: String!, $author: String) {
  triaged: triageFindings(fingerprints: $fingerprints, class: $as, resolve: $resolve, reason: $reason, author: $author) {
    ${FINDING_FIELDS} } }`;

const TRIAGED_AT_ONCE = 100;

export function addFindings(program: Command): void {
  const findings = program
    .command('findings')
    .description('list, classify and track the distinct problems that the evidence shows')
    .addHelpText(
      'after',
      examples(
        'findings --release synthetic-v1 --status open,regressed',
        'findings show FINGERPRINT',
        'findings triage FINGERPRINT --as harness-defect --reason "The runner dropped the flag"',
        'findings triage --rule flaky-scenario --class needs-review --as harness-defect --reason "Timing"',
        'findings funnel',
      ),
    );
  filtering(findings.command('list', { isDefault: true }))
    .description('those not resolved first, the gravest at the top')
    .action(listFindings);
  findings
    .command('show')
    .description('one finding, with its occurrences and triage')
    .argument('<fingerprint>')
    .action(show);
  filtering(findings.command('funnel')).description('count by status, severity and class').action(funnel);
  addFindingsSync(findings);
  filtering(findings.command('triage'))
    .description('classify or resolve the named findings, or all that match a filter')
    .argument('[fingerprints...]')
    .option('--as <class>', `one of ${FINDING_CLASSES.join(', ')}`, oneOf(FINDING_CLASSES))
    .option('--resolve', 'resolve findings of sessions, until a newer occurrence')
    .requiredOption('--reason <text>', 'why; it is kept for ever')
    .option('--author <name>', 'who decides, if the credential is shared')
    .action(triage);
}

function output(command: Command, data: unknown, page: Block[]): void {
  if (globalsOf(command).json) printJson(data);
  else printPage(renderText(page, pageWidth()));
}

/** A mistyped release must not look like one with no findings. */
async function checkRelease(api: ApiClient, { release: id }: FindingFilter): Promise<void> {
  if (id == null) return;
  const { release } = await api.ask<{ release: unknown }>('query ($id: ID!) { release(id: $id) { id } }', { id });
  if (!release) throw await unknownId(api, 'release', id);
}

async function matching(api: ApiClient, filter: FindingFilter): Promise<Finding[]> {
  await checkRelease(api, filter);
  return api.all<Finding>(LIST, filter);
}

async function listFindings(_: unknown, command: Command): Promise<void> {
  const found = await withStore(command, (api) => matching(api, filterOf(command)));
  const unresolved = found.filter(({ status }) => status !== 'RESOLVED').length;
  const total =
    found.length === 0 ? 'No finding matches.' : `${plural(found.length, 'finding')}, ${unresolved} not resolved.`;
  output(command, { findings: found }, [...listPage(found), paragraph(total)]);
}

async function show(fingerprint: string, _: unknown, command: Command): Promise<void> {
  const { finding } = await withStore(command, (api) =>
    api.ask<{ finding: FindingDetail | null }>(SHOW, { fingerprint }),
  );
  if (!finding)
    throw new ProbativeError('NOT_FOUND', `There is no finding "${fingerprint}". \`probative findings\` lists them.`);
  output(command, finding, detailPage(finding));
}

async function funnel(_: unknown, command: Command): Promise<void> {
  const filter = filterOf(command);
  const { funnel: counts } = await withStore(command, async (api) => {
    await checkRelease(api, filter);
    return api.ask<{ funnel: Funnel }>(FUNNEL, filter);
  });
  output(command, counts, funnelPage(counts));
}

async function triage(named: string[], options: TriageOptions, command: Command): Promise<void> {
  const filter = filterOf(command);
  const filtered = Object.values(filter).some((value) => value !== undefined);
  const { as, resolve, reason, author } = options;
  if (!as && !resolve) {
    const hint = filter.class ? ' --class only chooses findings by the class that they have now.' : '';
    throw new ProbativeError('BAD_INPUT', `Give the new class with --as, or pass --resolve.${hint}`);
  }
  if (filtered === named.length > 0)
    throw new ProbativeError('BAD_INPUT', 'Give either fingerprints or a filter such as --rule.');

  const triaged = await withStore(command, async (api) => {
    const chosen = filtered ? (await matching(api, filter)).map(({ fingerprint }) => fingerprint) : named;
    const done: Finding[] = [];
    for (const fingerprints of chunksOf(chosen, TRIAGED_AT_ONCE)) {
      done.push(
        ...(await api.ask<{ triaged: Finding[] }>(TRIAGE, { fingerprints, as, resolve, reason, author })).triaged,
      );
    }
    return done;
  });
  output(command, { findings: triaged }, [...listPage(triaged), paragraph(`Triaged ${plural(triaged.length, 'finding')}.`)]);
}
