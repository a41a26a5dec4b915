import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { cleanEnvironment, MAIN } from '../support/cli.js';
import { ROOT } from './pages.js';

const DEMO_URL = 'http://127.0.0.1:4000';

/** Notes the line and exit code of each command that fails, and goes on. It must stay one line. */
const NOTE_FAILURES = `set -uEo pipefail; trap 'echo "line $LINENO exits $?" >&3' ERR; `;

/** A folder that looks like a clone whose demo is running, with `probative` on the PATH. */
export function createShell(server, name) {
  const cwd = join(server.store.folder, 'shells', name);
  const bin = join(cwd, '.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
  symlinkSync(server.store.env.PROBATIVE_DATA_DIR, join(cwd, '.probative'));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/probative'));
  symlinkSync(MAIN, join(bin, 'probative'));
  // The real npx would ask a registry for the package here.
  writeFileSync(join(bin, 'npx'), '#!/bin/sh\n[ "$1" = probative ] && exec "$@"\nexit 127\n', { mode: 0o755 });
  const env = { ...cleanEnvironment, PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter) };

  return {
    save: (file, text) => writeFileSync(join(cwd, file), text),
    /** Runs a TypeScript program that imports the package, once it has passed the compiler's strict checks. */
    runProgram(text) {
      this.save('example.mts', text.replaceAll(DEMO_URL, server.url));
      const options = '--ignoreConfig --strict --skipLibCheck --module nodenext --types node';
      const typeRoots = join(ROOT, 'node_modules/@types');
      return this.run(
        `node node_modules/probative/node_modules/typescript/bin/tsc ${options} --typeRoots '${typeRoots}' example.mts\nnode example.mjs`,
      );
    },
    runPython(text) {
      this.save('example.py', text.replaceAll(DEMO_URL, server.url));
      return this.run('python3 example.py');
    },
    /** Throws unless each line exits 0, or as its comment says: `# exits 1`. Gives the standard output. */
    async run(script) {
      const elsewhere = script.replaceAll(DEMO_URL, '').match(/\b[a-z]+:\/\/\S+|(^|\s)(npm|docker) /m);
      if (elsewhere) throw new Error(`This block uses ${elsewhere[0].trim()}. Mark it: <!-- not run: REASON -->`);

      const child = spawn('bash', ['-c', NOTE_FAILURES + script.replaceAll(DEMO_URL, server.url)], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      });
      const [[code], stdout, stderr, noted] = await Promise.all([
        once(child, 'close'),
        ...child.stdio.slice(1).map((stream) => textOf(stream)),
      ]);
      const lines = script.trimEnd().split('\n');
      const codes = lines.map((line) => Number(/# exits (\d+)/.exec(line)?.[1] ?? 0));
      const expected = codes.flatMap((exit, index) => (exit === 0 ? [] : `line ${index + 1} exits ${exit}\n`)).join('');
      if (noted !== expected || code !== codes.at(-1)) {
        const account = `Expected: ${expected || 'no failure\n'}Got: ${noted || `no failed line, and exit code ${code}\n`}`;
        throw new Error(`${account}\n${script}\n${stdout}\n${stderr}`);
      }
      return stdout;
    },
  };
}
