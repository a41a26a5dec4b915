import type { ComponentChildren, VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { describeCell } from '#lib/domain/answers';
import { countOf, whole } from '#lib/domain/events';
import type { ScoreData, TrialCellData } from '#lib/domain/graphql';
import { Addresses, Named, To } from '../frame/links.js';
import { Table, type Column } from '../parts/table.js';
import type { ShownCell } from './data.js';
import { NOT_PASSED, tasksOf } from './places.js';
import { BoundsNote, CaveatCount, joined, meanColumn } from './shared.js';

interface Row {
  cell: ShownCell;
  score: ScoreData | null;
  isFirst: boolean;
}

function describeCounts({ tasks, scored, errored, skipped }: TrialCellData): string {
  const others = Object.entries({ errored, skipped }).flatMap(([word, count]) =>
    count > 0 ? `${whole(count)} ${word}` : [],
  );
  return [countOf(tasks, 'task'), countOf(scored, 'scored trial'), ...others].join(', ');
}

function CellName({ cell, isFirst, sourced }: Row & { sourced: boolean }): VNode {
  if (!isFirst) return <span class="unseen">{describeCell(cell)}</span>;
  return (
    <>
      <To place={tasksOf(cell)}>{describeCell(cell)}</To>
      <span class="range faint">
        {describeCounts(cell)}
        {sourced && [', in ', <Named page="evaluation" id={cell.evaluation} />]}
      </span>
      <CaveatCount caveats={cell.caveats} />
    </>
  );
}

function linksOf({ cell, score }: Row): ComponentChildren {
  if (!score) return null;
  const { suite, subject } = cell;
  const someFail = score.bounds !== null && score.bounds.low < 1;
  return joined(
    [
      <To place={{ page: 'score', suite, subject, score: score.name }}>Over releases</To>,
      someFail && <To place={tasksOf(cell, { score: score.name, outcome: NOT_PASSED })}>Not passed</To>,
    ],
    ' · ',
  );
}

/** A row for each score of each cell. `sourced` names each cell's evaluation. */
export function CellTable({ cells, sourced = false }: { cells: ShownCell[]; sourced?: boolean }): VNode {
  const addressOf = useContext(Addresses);
  const rows = cells.flatMap((cell) =>
    (cell.scores.length > 0 ? cell.scores : [null]).map((score, i): Row => ({ cell, score, isFirst: i === 0 })),
  );
  const links: Column<Row> = { name: 'See', cell: linksOf };
  return (
    <>
      <Table<Row>
        label="Cells and their scores"
        rows={rows}
        empty="There is no trial."
        columns={[
          { name: 'Suite and subject', cell: (row) => <CellName {...row} sourced={sourced} /> },
          { name: 'Score', cell: ({ score }) => score?.name },
          meanColumn,
          ...(cells[0] && addressOf(tasksOf(cells[0])) !== null ? [links] : []),
        ]}
      />
      <BoundsNote scores={rows.map(({ score }) => score)} />
    </>
  );
}
