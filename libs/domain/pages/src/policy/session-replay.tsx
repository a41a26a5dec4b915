import type { VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import { Cited } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Notice } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None } from '../parts/values.js';
import { turnNumber, type ReplayData, type SessionTurnData } from './session-data.js';

const TITLES = {
  MATCH: 'Replay matches the record.',
  DIVERGED: 'Replay diverged: the same policy gives another result.',
  VERSION_MISMATCH: 'Policy version mismatch: events that do not match were not evaluated.',
  ERASED: 'The speech is erased, so nothing can be decided again.',
  FAIL: 'Replay failed: some events cannot be replayed.',
};

export function Replayed({ replay }: { replay: Pick<ReplayData, 'status' | 'evaluated'> | null }): VNode {
  if (!replay) return <None>nothing to replay</None>;
  if (replay.status === 'MATCH' && replay.evaluated === 0) return <None>no decision to check</None>;
  // Beside a call's result, a green mark would pass for a clean call.
  return <Badge value={replay.status} tone={replay.status === 'MATCH' ? 'plain' : undefined} />;
}

export function ReplayNotice({ replay }: { replay: ReplayData }): VNode {
  const { status, askedVersion, evaluated, problemCount, mismatches } = replay;
  if (status === 'ERASED') return <Notice title={[<Badge value={status} />, ' ', TITLES[status]]} />;
  const hollow = status === 'MATCH' && evaluated === 0;
  const tone = status === 'MATCH' ? 'good' : 'bad';
  return (
    <Notice
      tone={hollow ? 'warn' : tone}
      title={[<Badge value={status} />, ' ', hollow ? 'Replay had no decision to check.' : TITLES[status]]}
    >
      {mismatches.map(({ message }) => (
        <p>{message}</p>
      ))}
      <p>
        Replayed under {askedVersion ?? "each event's own version"}: {countOf(evaluated, 'decision')} made again
        {problemCount > 0 && `, ${countOf(problemCount, 'event')} not matching`}.
      </p>
    </Notice>
  );
}

/** Version mismatches are left to the notice and the timeline. */
export function ReplayDifferences({ replay, turns }: { replay: ReplayData; turns: SessionTurnData[] }): VNode | null {
  const value = (text: string | null): VNode => (text === null ? <None>absent</None> : <code>{text}</code>);
  const rows = replay.events.flatMap(({ differences, failure, ...event }) => [
    ...(failure === null ? [] : [{ ...event, what: failure, values: [] }]),
    ...differences.map(({ field, recorded, replayed }) => ({
      ...event,
      what: field,
      values: [value(recorded), value(replayed)],
    })),
  ]);
  if (rows.length === 0) return null;
  return (
    <Table
      label="Differences between the record and the replay"
      rows={rows}
      columns={[
        {
          name: 'Turn',
          kind: 'nowrap',
          cell: ({ eventId, stage }) => [
            turnNumber(turns, eventId),
            stage && ` ${stage}`,
            <Cited eventIds={[eventId]} />,
          ],
        },
        { name: 'Replay', cell: ({ status }) => <Badge value={status} /> },
        { name: 'Field or cause', cell: ({ what }) => what },
        { name: 'Recorded', kind: 'prose', cell: ({ values }) => values[0] },
        { name: 'Replayed', kind: 'prose', cell: ({ values }) => values[1] },
      ]}
    />
  );
}
