// Loaded into a measured command with --import, because a process's peak cannot be read once it has ended.
import { writeSync } from 'node:fs';
import { peakMibOf } from '../lib/process-usage.js';

process.on('exit', () => writeSync(3, String(peakMibOf(process.pid))));
