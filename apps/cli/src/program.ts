import { readFileSync } from 'node:fs';
import { CliCommand } from './command.js';
import { addBacktest } from './commands/backtest.js';
import { addCalls } from './commands/calls.js';
import { addReview } from './commands/review.js';
import { addCompare } from './commands/compare.js';
import { addRetract, addSupersede } from './commands/corrections.js';
import { addErase, addReads } from './commands/erase.js';
import { addHold } from './commands/hold.js';
import { addSeal } from './commands/seal.js';
import { addFindings } from './commands/findings.js';
import { addGate } from './commands/gate.js';
import { addConformance } from './commands/conformance.js';
import { addEvaluate } from './commands/evaluate.js';
import { addEvaluations } from './commands/evaluations.js';
import { addImport } from './commands/import.js';
import { addCheckpoint } from './commands/checkpoint.js';
import { addProof } from './commands/proof.js';
import { addExport } from './commands/export.js';
import { addVerify } from './commands/verify.js';
import { addKeys } from './commands/keys.js';
import { addMigrate } from './commands/migrate.js';
import { addMove } from './commands/move.js';
import { addPolicies } from './commands/policies.js';
import { addProfiles } from './commands/profiles.js';
import { addQuery } from './commands/query.js';
import { addRebuild } from './commands/rebuild.js';
import { addReplay } from './commands/replay.js';
import { addReport } from './commands/report.js';
import { addServe } from './commands/serve.js';
import { addResume } from './commands/resume.js';
import { addWitness } from './commands/witness.js';
import { packagePath } from './package-path.js';

const commands = [
  addServe,
  addImport,
  addEvaluations,
  addCompare,
  addQuery,
  addConformance,
  addEvaluate,
  addReport,
  addGate,
  addFindings,
  addProfiles,
  addCalls,
  addReview,
  addReplay,
  addBacktest,
  addPolicies,
  addRetract,
  addSupersede,
  addErase,
  addHold,
  addReads,
  addSeal,
  addExport,
  addVerify,
  addCheckpoint,
  addProof,
  addWitness,
  addResume,
  addKeys,
  addRebuild,
  addMigrate,
  addMove,
];

export function createProgram(): CliCommand {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  const program = new CliCommand('probative')
    .description('Keeps the evidence behind claims about AI agents, and derives every verdict from it.')
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .optionsGroup('Where to act:')
    .option('--url <url>', 'a running server (also PROBATIVE_URL; its key is PROBATIVE_API_KEY)')
    .option('--data-dir <folder>', 'the embedded store, used when neither --url nor DATABASE_URL is set')
    .optionsGroup('Output:')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      '\nExit codes: 0 done; 1 a check failed, or a record was rejected or conflicted; 2 could not run.',
    );
  for (const add of commands) add(program);
  return program;
}
