import { sql } from 'kysely';
import { ProbativeError } from '#lib/domain/events';
import {
  consistencyPath,
  inclusionPath,
  rootOf,
  rootOfLeaves,
  subtreesOf,
  type LeafRange,
  type NodeId,
  type TreeNode,
} from '#lib/domain/proofs';
import { integerArray } from './database/binary-array.js';
import type { Database } from './database/database.js';
import { LOWEST_STORED_LEVEL } from './shard-trees.js';

interface ShardRange extends LeafRange {
  shard: number;
}

type ShardNode = NodeId & { shard: number };

const keyOf = ({ shard, level, index }: ShardNode): string => `${shard} ${level} ${index}`;

/** The stored hashes that a node is worked out from: itself, or its leaves if it is too low to be stored. */
function sourcesOf(node: ShardNode): ShardNode[] {
  if (node.level >= LOWEST_STORED_LEVEL) return [node];
  const width = 2 ** node.level;
  return Array.from({ length: width }, (_, i) => ({ shard: node.shard, level: 0, index: node.index * width + i }));
}

/** Roots and proofs of the trees at any size that they have had. Any number of them costs one statement. */
export class TreeReader {
  constructor(private readonly db: Database) {}

  inclusionProofs(leaves: { shard: number; position: number; size: number }[]): Promise<Buffer[][]> {
    return this.hashesOf(
      leaves.map(({ shard, position, size }) => inclusionPath(position, size).map((range) => ({ shard, ...range }))),
    );
  }

  /** An empty tree is a prefix of every tree, and its proof is empty. */
  async consistencyProof(shard: number, oldSize: number, newSize: number): Promise<Buffer[]> {
    return (await this.consistencyProofs([{ shard, sizes: [oldSize, newSize] }])).flat();
  }

  /** Between two sizes of a shard, in either order. */
  consistencyProofs(pairs: { shard: number; sizes: [number, number] }[]): Promise<Buffer[][]> {
    const paths = pairs.map(({ shard, sizes }) => {
      const path = sizes.includes(0) ? [] : consistencyPath(Math.min(...sizes), Math.max(...sizes));
      return path.map((range) => ({ shard, ...range }));
    });
    return this.hashesOf(paths);
  }

  /** The root of each shard at the size that the cursor gives it. */
  rootsAt(cursor: number[]): Promise<Buffer[]> {
    return this.rootsOf(cursor.map((size, shard) => ({ shard, size })));
  }

  async rootsOf(trees: { shard: number; size: number }[]): Promise<Buffer[]> {
    return (await this.hashesOf([trees.map(({ shard, size }) => ({ shard, start: 0, end: size }))])).flat();
  }

  /** Of nodes that were worked out afresh, the first that should be stored and is not, or is stored with another hash. */
  async firstWrongNode(shard: number, nodes: TreeNode[]): Promise<TreeNode | undefined> {
    const expected = nodes.filter(({ level }) => level >= LOWEST_STORED_LEVEL).map((node) => ({ shard, ...node }));
    const stored = await this.read(expected);
    return expected.find((node) => !stored.get(keyOf(node))?.equals(node.hash));
  }

  private async hashesOf(paths: ShardRange[][]): Promise<Buffer[][]> {
    const rangeKey = ({ shard, start, end }: ShardRange): string => `${shard} ${start} ${end}`;
    const ranges = new Map(paths.flat().map((range) => [rangeKey(range), range]));
    const parts = new Map(
      [...ranges].map(([key, range]) => [
        key,
        subtreesOf(range).map((node) => sourcesOf({ shard: range.shard, ...node })),
      ]),
    );
    const stored = await this.read([...parts.values()].flat(2));

    function hashOf(node: ShardNode): Buffer {
      const hash = stored.get(keyOf(node));
      if (hash) return hash;
      throw new ProbativeError(
        'CONFLICT',
        `Shard ${node.shard} lacks a hash of its tree. Run \`probative verify --ledger\`.`,
      );
    }
    const roots = new Map(
      [...parts].map(([key, subtrees]) => [key, rootOf(subtrees.map((sources) => rootOfLeaves(sources.map(hashOf))))]),
    );
    return paths.map((path) => path.flatMap((range) => roots.get(rangeKey(range)) ?? []));
  }

  private async read(nodes: ShardNode[]): Promise<Map<string, Buffer>> {
    const wanted = [...new Map(nodes.map((node) => [keyOf(node), node])).values()];
    const { rows } = await sql<ShardNode & { hash: Buffer }>`
      select w.shard, w.level, w.index, found.hash from unnest(
        ${integerArray(wanted.map(({ shard }) => shard))}, ${integerArray(wanted.map(({ level }) => level))},
        ${integerArray(wanted.map(({ index }) => index))}
      ) as w (shard, level, index)
      cross join lateral (
        (select leaf_hash as hash from ledger_events where w.level = 0 and shard = w.shard and position = w.index limit 1)
        union all (select hash from ledger_nodes where w.level > 0 and shard = w.shard and level = w.level and index = w.index limit 1)
      ) found
    `.execute(this.db);
    return new Map(rows.map((row) => [keyOf(row), row.hash]));
  }
}
