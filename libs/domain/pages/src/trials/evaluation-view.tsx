import { range } from 'es-toolkit';
import type { VNode } from 'preact';
import { describeCell } from '#lib/domain/answers';
import { countOf, figure } from '#lib/domain/events';
import { caveatsOn } from '#lib/domain/trials';
import { Cited, Named, useAddress } from '../frame/links.js';
import { ExportButton } from '../ledger/export-form.js';
import { Badge } from '../parts/badge.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { describeWithdrawal } from '../verdicts/wording.js';
import { CellTable } from './cell-table.js';
import type { ShownEvaluation } from './data.js';
import { Releases } from './evaluation-table.js';
import { joined, TrialCaveats } from './shared.js';

function Repeats({ cells }: ShownEvaluation): VNode | null {
  const rows = cells.flatMap((cell) =>
    cell.scores.filter(({ passRates }) => passRates.length > 1).map((score) => ({ cell, score })),
  );
  if (rows.length === 0) return null;
  const most = rows.reduce((longest, { score }) => Math.max(longest, score.passRates.length), 0);
  const attempts = range(most).map((i): Column<(typeof rows)[number]> => ({
    name: `k = ${i + 1}`,
    kind: 'nowrap',
    cell({ score }) {
      const rate = score.passRates[i];
      return (
        rate && [
          <div>
            <span class="faint">pass@{rate.k}:</span> {figure(rate.any)}
          </div>,
          <div>
            <span class="faint">pass^{rate.k}:</span> {figure(rate.all)}
          </div>,
        ]
      );
    },
  }));
  return (
    <Section title="Repeats">
      <p class="faint">
        pass@k is the chance that any of k attempts at a task scores 1, and pass^k that all of them do. An error is an
        attempt that did not pass.
      </p>

      <Table
        label="pass@k and pass^k"
        rows={rows}
        columns={[
          {
            name: 'Score',
            cell: ({ cell, score }) => [score.name, <span class="range faint">{describeCell(cell)}</span>],
          },
          ...attempts,
        ]}
      />
    </Section>
  );
}

const DECLARED_UNFOLDED = 20;

function Declared({ declared }: ShownEvaluation): VNode | null {
  if (declared.length === 0) return null;
  const contradicted = declared.filter(({ agrees }) => agrees === false).length;
  // Three decimals can make two figures that disagree look alike.
  const written = (value: number, agrees: boolean | null): string =>
    agrees === false ? String(Number(value.toPrecision(7))) : figure(value);
  return (
    <Section title="The tool's own figures">
      <details open={declared.length <= DECLARED_UNFOLDED}>
        <summary>
          {countOf(declared.length, 'figure')}, of which the trials contradict {contradicted || 'none'}. They are never
          used as evidence.
        </summary>

        <Table
          label="The tool's figures beside ours"
          rows={declared.toSorted((a, b) => Number(b.agrees === false) - Number(a.agrees === false))}
          isBad={({ agrees }) => agrees === false}
          columns={[
            {
              name: 'Figure',
              cell: ({ name, score, suite, subject }) => [
                score === null ? name : `${name} of ${score}`,
                <span class="range faint">{[suite, subject].filter(Boolean).join(' by ')}</span>,
              ],
            },
            { name: 'Declared', kind: 'number', cell: ({ value, agrees }) => written(value, agrees) },
            {
              name: 'Ours',
              kind: 'number',
              cell: ({ derived, agrees }) => derived !== null && written(derived, agrees),
            },
            {
              name: 'Agrees',
              cell: ({ agrees, hasTrials, eventIds }) => [
                agrees === null ? (
                  <None>{hasTrials ? 'not compared' : 'no trial behind it'}</None>
                ) : (
                  <Badge value={agrees ? 'YES' : 'NO'} />
                ),
                <Cited eventIds={eventIds} />,
              ],
            },
          ]}
        />
      </details>
    </Section>
  );
}

function Corrections({ corrections }: ShownEvaluation): VNode | null {
  if (corrections.length === 0) return null;
  return (
    <Section title="Corrections">
      <Table
        label="Corrections"
        rows={corrections}
        columns={[
          {
            name: 'Change',
            kind: 'prose',
            cell: ({ target, replacement }) => [
              target === null ? 'The evaluation' : ['Event ', <Named page="event" id={target} />],
              replacement === null
                ? ' was retracted'
                : [' was superseded by ', <Named page={target === null ? 'evaluation' : 'event'} id={replacement} />],
            ],
          },
          { name: 'Reason', kind: 'prose', cell: ({ reason, eventId }) => [reason, <Cited eventIds={[eventId]} />] },
          {
            name: 'Who and when',
            cell: ({ author, submitter, at }) => [
              <div>{author === null ? submitter : `${author} (${submitter})`}</div>,
              <Time at={at} />,
            ],
          },
        ]}
      />
    </Section>
  );
}

export function EvaluationView({ evaluation }: { evaluation: ShownEvaluation }): VNode {
  const { id, tools, commits, sources, withdrawal, cells, caveats } = evaluation;
  const comparison = useAddress({ page: 'comparison', treatment: `evaluation/${id}` });
  return (
    <>
      {withdrawal && <Notice tone="bad" title={describeWithdrawal(withdrawal)} />}
      <CellTable cells={cells.map((cell) => ({ ...cell, caveats: caveatsOn(cell, caveats) }))} />
      <TrialCaveats caveats={caveats} placed={cells.length !== 1} />
      <Facts
        rows={[
          ['Release', <Releases {...evaluation} />],
          ['Tool', tools.length > 0 && tools.join(', ')],
          ['Commit', commits.length > 0 && joined(commits.map((commit) => <code>{commit}</code>))],
          ['Ran', <Time at={evaluation.at} />],
          ['Received', <Time at={evaluation.receivedAt} />],
          ['See also', comparison !== null && cells.length > 0 && <a href={comparison}>Compare it with another</a>],
        ]}
      />
      <ExportButton scope="evaluation" id={id} />
      <Repeats {...evaluation} />
      <Declared {...evaluation} />
      <Section title="Source files">
        <Table
          label="Source files"
          rows={sources}
          empty="Its trials came as records, which name no file."
          columns={[
            { name: 'File', cell: ({ file, eventId }) => [file, <Cited eventIds={[eventId]} />] },
            { name: 'SHA-256', kind: 'prose', cell: ({ sha256 }) => <code>{sha256}</code> },
          ]}
        />
      </Section>
      <Corrections {...evaluation} />
    </>
  );
}
