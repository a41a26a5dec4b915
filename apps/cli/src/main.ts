#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { codeOf, messageOf } from '#lib/events';
import { EXIT, warn } from './output.js';
import { createProgram } from './program.js';

// On a large machine V8 lets garbage reach three times the live heap, which would set the memory that a service needs.
setFlagsFromString('--heap-growing-percent=40');
// By default V8 optimises much of the embedded Postgres that a short command runs only once.
setFlagsFromString('--wasm-tiering-budget=200000000');

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
  } else {
    warn(`error: ${messageOf(error)}`);
    if (process.env.PROBATIVE_LOG_LEVEL === 'debug') console.error(error);
    process.exitCode = EXIT.couldNotRun;
  }
}
