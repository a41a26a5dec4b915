import { ArgsType, Field, ID } from '@nestjs/graphql';
import type { ExportScope } from '#lib/domain/verifier';
import { DAY_MS, isName, parseTime, ProbativeError } from '#lib/domain/events';
import { SinceArgs } from './proof.types.js';

const LAST_TIME = '9999-12-31T23:59:59.999Z';

@ArgsType()
export class ExportArgs extends SinceArgs {
  @Field(() => ID, { nullable: true, description: 'Export this campaign.' }) campaign?: string | null;
  @Field(() => ID, { nullable: true, description: 'Export this release, with all its campaigns and evaluations.' })
  release?: string | null;
  @Field(() => ID, { nullable: true, description: 'Export this evaluation.' }) evaluation?: string | null;
  @Field(() => ID, { nullable: true, description: 'Export this session.' }) session?: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'Export the whole streams that have an event from this UTC day or time on.',
  })
  from?: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'The last UTC day of that window, which is included, or the time that it stops short of.',
  })
  to?: string | null;
  @Field({ defaultValue: false, description: 'Export the whole ledger.' }) all!: boolean;
  @Field({ defaultValue: false, description: 'Export everything recorded after the checkpoints in `since`.' })
  onlyNew!: boolean;
  @Field({ defaultValue: false, description: 'Withhold the content of sessions and rejections.' }) redact!: boolean;
}

const startOfDay = (day: string | null | undefined): string | null => parseTime(`${day ?? ''}T00:00:00Z`);

function endOfDay(day: string | null | undefined): string | null {
  const start = startOfDay(day);
  return start && (parseTime(new Date(Date.parse(start) + DAY_MS).toISOString()) ?? LAST_TIME);
}

/** A day stands for the whole of it, as it does in a filter of sessions. */
function windowOf(args: ExportArgs): ExportScope {
  const from = parseTime(args.from) ?? startOfDay(args.from);
  const to = parseTime(args.to) ?? endOfDay(args.to);
  if (from && to && from < to) return { kind: 'window', from, to };
  throw new ProbativeError(
    'BAD_INPUT',
    'A window needs `from` and then `to`, each a day or a time such as 2026-05-03T12:00:00Z.',
  );
}

/** Null for all that is newer than the pins. */
export function scopeOf(args: ExportArgs): ExportScope | null {
  const named = (['campaign', 'evaluation', 'release', 'session'] as const).flatMap((kind) => {
    const id = args[kind];
    if (id != null && !isName(id)) throw new ProbativeError('NOT_FOUND', `There is no such ${kind}.`);
    return id == null ? [] : [{ kind, id }];
  });
  const [scope, another] = [
    ...named,
    ...((args.from ?? args.to) == null ? [] : [windowOf(args)]),
    ...(args.all ? [{ kind: 'all' as const }] : []),
    ...(args.onlyNew ? [null] : []),
  ];
  if (scope !== undefined && another === undefined) return scope;
  throw new ProbativeError(
    'BAD_INPUT',
    'Choose exactly one scope: a campaign, an evaluation, a release, a session, from and to, only what is new, or all.',
  );
}
