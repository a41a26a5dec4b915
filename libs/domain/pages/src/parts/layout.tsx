import { kebabCase } from 'es-toolkit';
import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Tone } from './badge.js';

interface Titled {
  title: ComponentChildren;
  children?: ComponentChildren;
}

const Depth = createContext(1);

/** How often a document has used each anchor. */
export const Anchors = createContext(new Map<string, number>());

/** Made of the title's first words, so that it stays the same while the figures change. */
function useAnchor(title: ComponentChildren): string {
  const used = useContext(Anchors);
  const text = [title].flat().find((part): part is string => typeof part === 'string') ?? '';
  const stem = kebabCase(text.replace(/[^a-z]+/gi, ' ').slice(0, 40)) || 'section';
  const count = (used.get(stem) ?? 0) + 1;
  used.set(stem, count);
  return count === 1 ? stem : `${stem}-${count}`;
}

/** A heading and what stands under it. Its level follows from the nesting, so a page can be part of a report. */
export function Section({ title, id, card = false, children }: Titled & { id?: string; card?: boolean }): VNode {
  const depth = useContext(Depth);
  const anchor = useAnchor(depth === 1 ? '' : (id ?? title));
  const Heading = `h${Math.min(depth, 6)}` as 'h1';
  return (
    <section id={depth === 1 ? undefined : anchor} class={card ? 'card' : undefined}>
      <Heading>{depth === 1 ? title : <a href={`#${anchor}`}>{title}</a>}</Heading>
      <Depth.Provider value={depth + 1}>{children}</Depth.Provider>
    </section>
  );
}

export function Notice({ tone = 'plain', title, children }: Titled & { tone?: Tone }): VNode {
  return (
    <div class={`notice ${tone}`}>
      <p>
        <strong>{title}</strong>
      </p>
      {children}
    </div>
  );
}

/** Rows whose value is undefined or false are left out. */
export function Facts({ rows }: { rows: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([label, value]) => (
          <>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** The answer to what the reader has just done. It takes the focus, so that it is in view and is read out. */
export function Reply({ id, tone, title, children }: Titled & { id: 'refusal' | 'done'; tone: Tone }): VNode {
  return (
    <div id={id} role={id === 'done' ? 'status' : 'alert'} tabIndex={-1} autofocus>
      <Notice tone={tone} title={title}>
        {children}
      </Notice>
    </div>
  );
}
