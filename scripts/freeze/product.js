import { execFile } from 'node:child_process';
import { Service } from '../faults/service.js';
import { COMMAND } from '../lib/command.js';

/** The built command on one data folder. It takes no setting from the caller's environment. */
export class Product {
  constructor(cwd, env) {
    Object.assign(this, { cwd, env });
  }

  with(env) {
    return new Product(this.cwd, { ...this.env, ...env });
  }

  get withKnownSecrets() {
    return this.with({ NODE_OPTIONS: `--import=${new URL('use-known-secrets.js', import.meta.url)}` });
  }

  async start(env = {}) {
    this.server = new Service(COMMAND, 'ingest,api', { ...this.env, ...env });
    await this.server.start();
  }

  stop() {
    return this.server.stop('SIGTERM');
  }

  /** Fails unless the command exits with one of the expected codes. */
  exit(args, expected) {
    return new Promise((resolve, reject) => {
      execFile(process.execPath, [COMMAND, ...args], { cwd: this.cwd, env: this.env }, (error, stdout, stderr) => {
        const code = error ? error.code : 0;
        if (expected.includes(code)) resolve({ code, stdout });
        else reject(new Error(`probative ${args.join(' ')} exited with ${code}, not ${expected}:\n${stdout}${stderr}`));
      });
    });
  }

  async run(args, expected = 0) {
    return (await this.exit(args, [expected])).stdout;
  }

  async json(args) {
    return JSON.parse(await this.run([...args, '--json']));
  }

  async post(path, value, expected = 200, headers = {}) {
    const { status, body } = await this.server.post(path, JSON.stringify(value), headers);
    if (status !== expected) throw new Error(`POST ${path} gave ${status}, not ${expected}: ${JSON.stringify(body)}`);
  }
}
