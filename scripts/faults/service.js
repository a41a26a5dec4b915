import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onExit } from '../lib/lifecycle.js';
import { end } from '../services/process.js';
import { until } from './until.js';

const LOG_KEPT = 4000;

/** One `probative serve --only` process, unless `args` name another command. It takes no setting from the caller's environment. */
export class Service {
  crashes = [];
  nodeFlags = [];

  constructor(command, role, env, args = ['serve', '--port', '0', '--only', role]) {
    Object.assign(this, { command, role, env, args });
    onExit(() => this.child?.kill('SIGKILL'));
  }

  async start() {
    const args = [...this.nodeFlags, this.command, ...this.args, '--json'];
    let log = '';
    const child = spawn(process.execPath, args, { env: this.env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    this.child.stderr.on('data', (chunk) => (this.log = log = `${log}${chunk}`.slice(-LOG_KEPT)));
    let hasStarted = false;
    const exited = once(this.child, 'close').then(([code]) => {
      if (hasStarted && this.stopped !== child)
        this.crashes.push(`${this.role} exited by itself with code ${code}: ${log}`);
      return [];
    });
    const [line] = await Promise.race([once(this.child.stdout, 'data'), exited]);
    if (!line) throw new Error(`${this.role} did not start: ${log}`);
    hasStarted = true;
    const greeting = JSON.parse(line);
    this.url = greeting.url;
    return greeting;
  }

  /** As a supervisor would: a service does not start while its database or Kafka is away. */
  startWhenPossible = () => until(`${this.role} to start`, () => this.start());

  stop(signal) {
    this.stopped = this.child;
    return end(this.child, signal);
  }

  async post(path, body, more = {}) {
    const headers = {
      'content-type': 'application/json',
      ...(this.key && { authorization: `Bearer ${this.key}` }),
      ...more,
    };
    const response = await fetch(this.url + path, { method: 'POST', headers, body });
    return { status: response.status, body: await response.json() };
  }

  async ask(query, variables) {
    const { body } = await this.post('/graphql', JSON.stringify({ query, variables }));
    if (!body.data || body.errors) throw new Error(`A query failed: ${JSON.stringify(body)}`);
    return body.data;
  }
}
