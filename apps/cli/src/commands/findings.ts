import { readFinding, readFindings, readFunnel, triageFindings } from '#lib/client';
import { countOf, ProbativeError } from '#lib/domain/events';
import { FINDING_CLASSES, type FindingClass } from '#lib/domain/findings';
import { findingPage, findingsPage, funnelPage, paragraph } from '#lib/domain/pages';
import type { CliCommand } from '../command.js';
import { filtering, filterOf } from '../finding-filter.js';
import { oneOf } from '../options.js';
import { withStore } from '../with-store.js';
import { addFindingsSync } from './findings-sync.js';

interface TriageOptions {
  as?: FindingClass;
  resolve?: boolean;
  reopen?: boolean;
  reason: string;
  author?: string;
}

export function addFindings(program: CliCommand): void {
  const findings = program
    .command('findings')
    .description('list, classify and track the distinct problems that the evidence shows')
    .examples(
      'findings --release synthetic-v1 --status open,regressed',
      'findings show FINGERPRINT',
      'findings triage FINGERPRINT --as harness-defect --reason "The runner dropped the flag"',
      'findings triage --rule flaky-scenario --class needs-review --as harness-defect --reason "Timing"',
      'findings funnel',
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
    .description('classify, resolve or reopen the named findings, or all that match a filter')
    .argument('[fingerprints...]')
    .option('--as <class>', `one of ${FINDING_CLASSES.join(', ')}`, oneOf(FINDING_CLASSES))
    .option('--resolve', 'resolve findings of sessions, until another occurrence arrives')
    .option('--reopen', 'undo a resolve')
    .requiredOption('--reason <text>', 'why; it is kept for ever')
    .option('--author <name>', 'who decides, if the credential is shared')
    .action(triage);
}

async function listFindings(_: unknown, command: CliCommand): Promise<void> {
  const findings = await withStore(command, (api) => readFindings(api, filterOf(command)));
  const unresolved = findings.filter(({ status }) => status !== 'RESOLVED').length;
  const total =
    findings.length === 0
      ? 'No finding matches.'
      : `${countOf(findings.length, 'finding')}, ${unresolved} not resolved.`;
  command.printResultPage({ findings }, [...findingsPage(findings), paragraph(total)]);
}

async function show(fingerprint: string, _: unknown, command: CliCommand): Promise<void> {
  const finding = await withStore(command, (api) => readFinding(api, fingerprint));
  command.printResultPage(finding, findingPage(finding));
}

async function funnel(_: unknown, command: CliCommand): Promise<void> {
  const counts = await withStore(command, (api) => readFunnel(api, filterOf(command)));
  command.printResultPage(counts, funnelPage(counts));
}

async function triage(named: string[], options: TriageOptions, command: CliCommand): Promise<void> {
  const { as, resolve, reopen, reason, author } = options;
  const filter = filterOf(command);
  const filtered = Object.values<unknown>(filter).some((value) => value !== undefined);
  if (!as && !resolve && !reopen) {
    const hint = filter.class ? ' --class only chooses findings by the class that they have now.' : '';
    throw new ProbativeError('BAD_INPUT', `Give the new class with --as, or pass --resolve or --reopen.${hint}`);
  }
  if (filtered === named.length > 0)
    throw new ProbativeError('BAD_INPUT', 'Give either fingerprints or a filter such as --rule.');

  const findings = await withStore(command, async (api) => {
    const fingerprints = filtered ? (await readFindings(api, filter)).map(({ fingerprint }) => fingerprint) : named;
    return triageFindings(api, { fingerprints, class: as, resolve, reopen, reason, author });
  });
  command.printResultPage({ findings }, [
    ...findingsPage(findings),
    paragraph(`Triaged ${countOf(findings.length, 'finding')}.`),
  ]);
}
