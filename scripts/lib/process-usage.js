import { readFileSync } from 'node:fs';

/** The processor time that a Linux process has used, on all its threads. A tick is 10 ms. */
export function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

/** The most that a Linux process has had resident. */
export const peakMibOf = (pid) =>
  Math.ceil(Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024);
