import {
  FINDING_CLASSES,
  FINDING_RULES,
  FINDING_SEVERITIES,
  FINDING_SOURCES,
  FINDING_STATUSES,
} from '#lib/domain/findings';
import type { FindingFilter } from '#lib/domain/graphql';
import type { CliCommand } from './command.js';
import { oneOf, someOf } from './options.js';

export function filtering(command: CliCommand): CliCommand {
  return command
    .option('--release <id>', "only this release's")
    .option('--source <source>', 'only those from campaigns, sessions, trials or senders', oneOf(FINDING_SOURCES))
    .option('--rule <rules>', 'only these rules, with commas between', someOf(FINDING_RULES))
    .option('--severity <severities>', `only these of ${FINDING_SEVERITIES.join(', ')}`, someOf(FINDING_SEVERITIES))
    .option('--class <classes>', 'only those that now have these classes', someOf(FINDING_CLASSES))
    .option('--status <statuses>', `only these of ${FINDING_STATUSES.join(', ')}`, someOf(FINDING_STATUSES));
}

export function filterOf(command: CliCommand): FindingFilter {
  const { release, source, rule, severity, class: classes, status } = command.opts<FindingFilter>();
  return { release, source, rule, severity, class: classes, status };
}
