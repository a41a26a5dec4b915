// `npm start`: installs and compiles what is out of date, then runs `probative serve` with the arguments given.
import { pathToFileURL } from 'node:url';
import { COMMAND } from './lib/command.js';
import { main } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';

await main(prepare);

// The server runs in this process, so it gets every signal itself and cannot be left behind.
process.argv.splice(1, 1, COMMAND, 'serve');
await import(pathToFileURL(COMMAND));
