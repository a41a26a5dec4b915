import type { ComponentChildren, VNode } from 'preact';
import { cellName } from '#lib/domain/campaigns';
import type { ReleaseData } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Notice, Section } from '../parts/layout.js';
import { gateNotes, type GateNote } from '../text/gate.js';
import { Failures } from './reports.js';
import { Statements } from './shared.js';

export function GateBadge({ open }: { open: boolean }): VNode {
  return <Badge value={open ? 'open' : 'closed'} tone={open ? 'good' : 'bad'} />;
}

function Notes({ title, items }: { title: string; items: GateNote[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <Statements items={items} />
    </Section>
  );
}

/** All that `probative gate` says. `children` stand between its decision and the details. */
export function Gate({
  release,
  explanation,
  children,
}: {
  release: ReleaseData;
  explanation: string;
  children: ComponentChildren;
}): VNode {
  const { open } = release.gate;
  const { blocking, notBlocking, failing, steps } = gateNotes({ ...release, ...release.gate });
  return (
    <>
      <Notice tone={open ? 'good' : 'bad'} title={open ? 'The gate is open: it may ship.' : 'The gate is closed.'}>
        <p>{explanation}</p>
        <Notes title="Blocked by" items={blocking} />
        <Notes title="What to do" items={steps} />
      </Notice>
      {children}
      <Notes title="Not blocking" items={notBlocking} />
      {failing.map(({ cell, campaign }) => (
        <Section title={`Failing on ${cellName(cell)}`}>
          <p>
            In <Named page="campaign" id={campaign.id} />:
          </p>
          <Failures reports={campaign.reports} release={release.id} {...cell} />
        </Section>
      ))}
    </>
  );
}
