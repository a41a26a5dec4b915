import { join } from 'node:path';
import { ROOT } from './lifecycle.js';

export const COMMAND_FOLDER = 'dist/bin';

export const commandIn = (root) => join(root, COMMAND_FOLDER, 'probative.js');

/** The built `probative` command. */
export const COMMAND = commandIn(ROOT);
