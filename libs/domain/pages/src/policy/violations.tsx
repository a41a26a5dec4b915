import type { VNode } from 'preact';
import { Badge } from '../parts/badge.js';
import { Table } from '../parts/table.js';
import { None } from '../parts/values.js';
import type { SessionTurnData, ViolationData } from './session-data.js';
import { TurnLinks } from './turn-links.js';

export interface ViolatingTurn extends Pick<SessionTurnData, 'number' | 'actor'> {
  violations: Omit<ViolationData, 'reportedDescription'>[];
}

export function ViolationTable({ turns }: { turns: ViolatingTurn[] }): VNode {
  return (
    <Table
      label="Turns with a violation"
      rows={turns}
      columns={[
        { name: 'Turn', kind: 'nowrap', cell: ({ number }) => <TurnLinks numbers={[number]} noun="Turn" /> },
        {
          name: 'Violates',
          kind: 'prose',
          cell: ({ violations }) =>
            violations.map(({ control, severity, description, disputed }) => (
              <div>
                <Badge value={severity?.toUpperCase() ?? 'severity unknown'} /> <strong>{control}</strong> {description}{' '}
                {disputed && <Badge value="disputed" tone="warn" />}
              </div>
            )),
        },
        { name: 'Actor', cell: ({ actor }) => actor ?? <None>unknown</None> },
      ]}
    />
  );
}
