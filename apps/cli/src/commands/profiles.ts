import { basename } from 'node:path';
import { readProfiles, type ApiClient } from '#lib/client';
import { profileDigest, profileSchema } from '#lib/domain/campaigns';
import { ProbativeError } from '#lib/domain/events';
import { rulesOf, table } from '#lib/domain/pages';
import { checkFiles, type FileProblem } from '#lib/write/intake';
import type { CliCommand } from '../command.js';
import { printChecked } from '../checked-files.js';
import { EXIT, print } from '../output.js';
import { sendFiles } from '../send-files.js';
import { withStore } from '../with-store.js';

const EXAMPLE = 'examples/campaigns/synthetic-v1.profile.yaml';

export function addProfiles(program: CliCommand): void {
  const profiles = program
    .command('profiles')
    .description('register, validate and list the rules that releases are judged by')
    .examples(`profiles register ${EXAMPLE}`, 'profiles list');
  profiles
    .command('register')
    .description('store profiles; if any is invalid, none is stored')
    .argument('<file...>', 'YAML or JSON')
    .examples(`profiles register ${EXAMPLE}`)
    .action(register);
  profiles
    .command('validate')
    .description('check profiles, with no store')
    .argument('<file...>', 'YAML or JSON')
    .examples(`profiles validate ${EXAMPLE}`)
    .action(validate);
  profiles
    .command('list')
    .description('list the registered profiles; --json includes their rules')
    .argument('[release]', 'only those of this release')
    .examples('profiles list', 'profiles list synthetic-v1 --json')
    .action(listProfiles);
}

interface CheckedProfile {
  file: string;
  release: string;
  revision: number;
  digest: string;
}

async function checkProfiles(files: string[]): Promise<{ profiles: CheckedProfile[]; problems: FileProblem[] }> {
  const { valid, problems } = await checkFiles(files, profileSchema, 'profile');
  const profiles = valid.map(({ file, value }) => ({
    file,
    release: value.release,
    revision: value.revision,
    digest: profileDigest(value),
  }));
  return { profiles, problems };
}

const describeProfile = ({ release, revision, digest }: CheckedProfile): string =>
  `${release}, revision ${revision} (digest ${digest.slice(0, 12)})`;

type StoredProfile = CheckedProfile & { applies: boolean };

async function validate(files: string[], _: unknown, command: CliCommand): Promise<void> {
  const { profiles, problems } = await checkProfiles(files);
  const lines = profiles.map((profile) => `${profile.file}: a valid profile of ${describeProfile(profile)}.`);
  printChecked(command, { profiles }, problems, lines);
}

async function storeProfiles(api: ApiClient, paths: string[], profiles: CheckedProfile[]): Promise<StoredProfile[]> {
  const files = paths.map((path) => ({ path, file: basename(path) }));
  const { accepted, problems, unreadable } = await sendFiles(api, files);
  const [fault] = [
    ...problems.map(({ file = '', message }) => `${file}: ${message}`),
    ...unreadable.map(({ path, reason }) => `${path}: ${reason}`),
  ];
  if (fault) throw new ProbativeError('BAD_INPUT', `Could not register ${fault}`);
  if (accepted === null) {
    throw new ProbativeError('UNAVAILABLE', 'The profiles are durable, and not yet recorded. Asking again is safe.');
  }
  return Promise.all(
    profiles.map(async (profile) => {
      const [release] = await readProfiles(api, profile.release);
      return { ...profile, applies: release?.profiles[0]?.digest === profile.digest };
    }),
  );
}

async function register(files: string[], _: unknown, command: CliCommand): Promise<void> {
  const { profiles, problems } = await checkProfiles(files);
  const stored = problems.length > 0 ? [] : await withStore(command, (api) => storeProfiles(api, files, profiles));
  const outranked = 'It does NOT apply: it was retracted, or another outranks it. Raise its revision.';
  const lines = stored.map(
    (profile) =>
      `Registered the profile of ${describeProfile(profile)}. ${profile.applies ? 'It applies.' : outranked}`,
  );
  printChecked(command, { profiles: stored }, problems, lines);
  const isInForce = ({ release }: StoredProfile): boolean =>
    stored.some((each) => each.release === release && each.applies);
  if (!stored.every(isInForce)) process.exitCode = EXIT.checkFailed;
}

async function listProfiles(id: string | undefined, _: unknown, command: CliCommand): Promise<void> {
  const releases = await withStore(command, (api) => readProfiles(api, id));
  const profiles = releases.flatMap((release) =>
    release.profiles.map(({ digest, rules, event }, place) => ({
      release: release.id,
      revision: rulesOf({ rules }).revision,
      applies: place === 0,
      digest,
      eventId: event?.id ?? null,
      registeredAt: event?.receivedAt ?? null,
      rules,
    })),
  );
  const rows = profiles.map(({ release, revision, applies, digest, registeredAt }) => [
    release,
    String(revision),
    applies ? 'yes' : 'no',
    digest.slice(0, 12),
    registeredAt ?? '',
  ]);
  command.printResultPage({ profiles }, [table(['Release', 'Revision', 'Applies', 'Digest', 'Registered'], rows)]);
  const without = releases.filter((release) => release.profiles.length === 0).map((release) => release.id);
  if (without.length > 0 && !command.globals.json)
    print(`With no profile, so both verdicts are PENDING: ${without.join(', ')}.`);
}
