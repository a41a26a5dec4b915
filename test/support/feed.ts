import { eventually } from './eventually.js';

/** Reads the feed to its end, and gives the events and the cursor to resume from. */
export async function readEvents(server, { fields = 'id', list = 'events', stream = null, after = null } = {}) {
  const query = `query($stream: String, $after: String) {
    page: ${list}(stream: $stream, after: $after, first: 500) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }
  }`;
  const events = [];
  for (let cursor = after; ;) {
    const { page } = await server.ask(query, { stream, after: cursor });
    events.push(...page.nodes);
    cursor = page.pageInfo.endCursor;
    if (!page.pageInfo.hasNextPage) return { events, cursor };
  }
}

/** Each shard's size and root. Any write changes it. In a cluster, a read of speech is recorded just after its answer. */
export async function ledgerState(server) {
  await eventually(async () => expect((await server.ask('{ ledger { lag { events } } }')).ledger.lag.events).toBe(0));
  return (await server.ask('{ ledger { shards { size root } } }')).ledger.shards;
}
