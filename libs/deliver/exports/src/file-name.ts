import { deburr } from 'es-toolkit';
import type { ExportScope, Predicate } from '#lib/domain/verifier';

const MAX_ID_LENGTH = 60;

function partsOf(scope: ExportScope): string[] {
  if (scope.kind === 'all') return ['whole-ledger'];
  if (scope.kind === 'period') return ['since-pins'];
  if (scope.kind === 'window') return [scope.from.slice(0, 10), 'until', scope.to.slice(0, 10)];
  return [scope.kind === 'session' ? 'call' : scope.kind, deburr(scope.id).slice(0, MAX_ID_LENGTH)];
}

/** Says what a bundle holds, in characters that are safe in a header and on any disk. */
export function fileNameOf({ scope, redacted, asOf }: Predicate): string {
  const parts = ['probative', ...partsOf(scope), redacted ? 'redacted' : 'unredacted', asOf.slice(0, 10)];
  return `${parts.join('-').replace(/[^\w.]+/g, '-')}.zip`;
}
