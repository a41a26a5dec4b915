import { pickBy } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import type { Query } from '../frame/links.js';
import type { PageRequest } from '../frame/page.js';
import { Hidden } from './forms.js';
import { Notice } from './layout.js';

interface Props {
  request: Pick<PageRequest, 'path' | 'params'>;
  /** What the page is about, and filters that another form sets. */
  kept?: Query;
  anchor?: string;
  button?: string;
  children: ComponentChildren;
}

/** A form that asks the same page again. It keeps the lists' orders, and starts each at its first page. */
export function Filters({ request: { path, params }, kept, anchor, button = 'Filter', children }: Props): VNode {
  return (
    <form class="fields" action={anchor ? `${path}#${anchor}` : path}>
      <Hidden values={{ ...pickBy(params, (_, name) => name.endsWith('sort')), ...kept }} />
      {children}
      <button>{button}</button>
    </form>
  );
}

/** Stands under a form, which keeps what was typed. A filter that cannot be used must never look like an empty result. */
export async function unlessRefused(draw: () => Promise<VNode>, title = 'This filter cannot be used.'): Promise<VNode> {
  try {
    return await draw();
  } catch (error) {
    if (!(error instanceof ProbativeError && ['BAD_INPUT', 'NOT_FOUND'].includes(error.code))) throw error;
    return (
      <div role="alert">
        <Notice tone="bad" title={title}>
          <p>{error.message}</p>
        </Notice>
      </div>
    );
  }
}
