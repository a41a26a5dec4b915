import { sumBy, uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { whole } from '#lib/domain/events';
import { Named } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Table } from '../parts/table.js';
import { None, Time, words } from '../parts/values.js';
import type { EvaluationBrief } from './data.js';
import { joined } from './shared.js';

export const Releases = ({ releases }: Pick<EvaluationBrief, 'releases'>): VNode =>
  releases.length === 0 ? <None>none</None> : <>{joined(releases.map((id) => <Named page="release" id={id} />))}</>;

export function EvaluationTable({ evaluations }: { evaluations: EvaluationBrief[] }): VNode {
  return (
    <Table
      label="Evaluations"
      rows={evaluations}
      columns={[
        {
          name: 'Evaluation',
          cell: ({ id, tools, withdrawal, finished }) => [
            <Named page="evaluation" id={id} />,
            withdrawal
              ? [' ', <Badge value="does not count" tone="bad" />]
              : !finished && [' ', <Badge value="unfinished" tone="warn" />],
            <span class="range faint">{tools.join(', ')}</span>,
          ],
        },
        { name: 'Release', cell: (row) => <Releases {...row} /> },
        { name: 'Cells', kind: 'number', cell: ({ cells }) => whole(cells.length) },
        {
          name: 'Trials',
          kind: 'number',
          cell: ({ cells }) => whole(sumBy(cells, ({ scored, errored }) => scored + errored)),
        },
        {
          name: 'Caveats',
          cell: ({ caveats }) => uniq(caveats.map(({ code }) => words(code))).join(', ') || <None>none</None>,
        },
        {
          name: 'Ran',
          cell: ({ at, receivedAt }) => [
            <Time at={at ?? receivedAt} />,
            at === null && <span class="range faint">when received</span>,
          ],
        },
      ]}
    />
  );
}
