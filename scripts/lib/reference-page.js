import { buildSchema } from 'graphql';
import { format, resolveConfig } from 'prettier';
import { RULES } from '#lib/domain/findings';
import { variables } from '#lib/platform/config';

const code = (text) => (text === undefined ? '' : `\`${text}\``);
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (heads, rows) => [heads, heads.map(() => '-'), ...rows].map(row).join('\n');

/** docs/reference.md, from what the code says of itself, and laid out as the format check wants it. */
export async function referencePage(sdl) {
  const schema = buildSchema(sdl);
  const codes = (name) =>
    table(
      ['Code', 'Meaning'],
      schema
        .getType(name)
        .getValues()
        .map(({ name, description }) => [code(name), description]),
    );
  const settings = variables.map(({ name, fallback, description }) => [code(name), code(fallback), description]);
  const rules = Object.entries(RULES).map(([name, { severity, meaning }]) => [code(name), severity, meaning]);
  const page = `# Reference

<!-- \`npm run schemas\` writes this page. -->

Look up a setting or a code here. [The GraphQL schema](../schemas/schema.graphql) describes every other code.

## Settings

Flags come before the environment. An empty variable counts as unset, and an invalid one stops the command.

${table(['Variable', 'Default', 'Meaning'], settings)}

## Doubts

Each closes [the gate](campaigns.md#the-gate), unless \`--allow\` names it.

${codes('DoubtCode')}

## Caveats

Of [campaigns](campaigns.md#caveats):

${codes('CaveatCode')}

Of [trials](trials.md):

${codes('TrialCaveatCode')}

## Finding rules

${table(['Rule', 'Severity', 'Meaning'], rules)}
`;
  return format(page, { ...(await resolveConfig(import.meta.url)), parser: 'markdown' });
}
