import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from '../lib/lifecycle.js';

/** A small file system of a server's own, in memory, which can be filled. Mounting one needs Linux and root. */
export function mountDisk(mebibytes) {
  const path = mkdtempSync(join(tmpdir(), 'probative-disk-'));
  const { status, stderr, error } = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${mebibytes}m`, 'tmpfs', path]);
  onExit(() => {
    if (status === 0) spawnSync('umount', ['--lazy', path]);
    rmdirSync(path);
  });
  if (status !== 0)
    throw new Error(
      `Cannot mount a disk to fill: ${error?.message ?? String(stderr).trim()}\nRun as root, or pass --no-full-disks.`,
    );
  const ballast = join(path, 'ballast');
  return {
    path,
    fill() {
      // The server writes meanwhile, so the last of the room is taken by writing until it fails.
      const { bavail, bsize } = statfsSync(path);
      execFileSync('fallocate', ['--length', String(Math.floor(bavail * 0.9) * bsize), ballast]);
      spawnSync('dd', ['if=/dev/zero', `of=${ballast}`, 'bs=64K', 'oflag=append', 'conv=notrunc']);
    },
    free: () => rmSync(ballast),
  };
}
