// Joins the compiled modules and their libraries into a few files. Node loads those in half the time of the
// two thousand or so that they come from, and every command pays for loading.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { COMMAND_FOLDER, commandIn } from './command.js';

const LOADED_FROM_DISK = [
  // Reads its WebAssembly from beside its own modules.
  '@electric-sql/pglite',
  // Patched through the require cache.
  'kafkajs',
  // Must run before any decorator, and splitting into chunks does not keep that order.
  'reflect-metadata',
];

/** Libraries try to load these, and do without them. */
const UNUSED_OPTIONS = [
  '@apollo',
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  '@mercuriusjs',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'canvas',
  'class-transformer',
  'class-validator',
  'pg-native',
  'ts-morph',
];

const isExternal = (id) => [...LOADED_FROM_DISK, ...UNUSED_OPTIONS].some((name) => `${id}/`.startsWith(`${name}/`));

function noticeOf(folder) {
  const { name, version, license = 'no licence field' } = JSON.parse(readFileSync(join(folder, 'package.json')));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`# ${name} ${version} (${license})`, ...texts].join('\n\n');
}

function noticesOf(modules) {
  const folders = modules.flatMap((path) => /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort().map(noticeOf).join('\n\n\n');
}

/** Builds the command from the compiled modules under `root`. */
export async function bundle(root) {
  const folder = join(root, COMMAND_FOLDER);
  const { output } = await build({
    cwd: root,
    input: {
      probative: 'dist/apps/cli/src/main.js',
      'follower-thread': 'dist/apps/server/src/follower-thread.js',
      'pglite-thread': 'dist/libs/write/ledger/src/database/pglite-thread.js',
    },
    platform: 'node',
    external: isExternal,
    // Otherwise GraphQL checks, for each value of an answer, that it was not loaded twice.
    transform: { define: { 'process.env.NODE_ENV': '"production"' } },
    // Its default build loads its parts in a way that no bundler can follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    output: {
      dir: folder,
      // GraphQL types are named after their classes.
      keepNames: true,
      comments: false,
    },
  });

  // Pruned afterwards, not emptied first, so that a running server still finds the chunks that did not change.
  const written = new Set(output.map(({ fileName }) => fileName));
  for (const file of readdirSync(folder)) if (!written.has(file)) rmSync(join(folder, file));
  writeFileSync(join(folder, 'LIBRARIES.txt'), `${noticesOf(output.flatMap(({ moduleIds }) => moduleIds))}\n`);
  chmodSync(commandIn(root), 0o755);
}
