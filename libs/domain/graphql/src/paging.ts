import type { RunQuery, TypedDocument } from './gql.js';

export interface Paged {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** It takes `$after`, and aliases the paged field as `page`: at the top, or in a field aliased as `owner`. */
export type PagedDocument<Page, Variables> = TypedDocument<{ page?: Page; owner?: { page: Page } | null }, Variables>;

export interface Cursor {
  after?: string | null;
}

export async function* pagesOf<Page extends Paged, Variables extends Cursor>(
  query: RunQuery,
  document: PagedDocument<Page, Variables>,
  variables: NoInfer<Variables>,
): AsyncGenerator<Page> {
  for (let { after } = variables; ;) {
    const { owner, page = owner?.page } = await query(document, { ...variables, after });
    if (owner === null) return;
    // Either mistake would otherwise give too few items, or the first ones for ever.
    if (!page || (page.pageInfo.hasNextPage && page.pageInfo.endCursor === after))
      throw new TypeError(
        'A list to page through must take `after: $after`, and have the alias `page`. It must be at the top, or in a field with the alias `owner`.',
      );
    yield page;
    if (!page.pageInfo.hasNextPage) return;
    after = page.pageInfo.endCursor;
  }
}

/** Follows a list to its end, so that no figure is cut short by the page limit. */
export async function allNodes<Node, Variables extends Cursor>(
  query: RunQuery,
  document: PagedDocument<Paged & { nodes: Node[] }, Variables>,
  variables: NoInfer<Variables>,
): Promise<Node[]> {
  const nodes: Node[] = [];
  for await (const page of pagesOf(query, document, variables)) nodes.push(...page.nodes);
  return nodes;
}
