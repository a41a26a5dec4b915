import { readProfiles, type ApiClient } from '#lib/client';
import { profileDigest, profileSchema } from '#lib/domain/campaigns';
import { rulesOf } from '#lib/domain/pages';
import { checkFiles, type FileProblem, type FoundFile } from '#lib/write/intake';

const MAY_BE_PROFILE = /\.ya?ml$|(profile|checks)[^/]*\.json$/i;

export interface CheckedProfile {
  file: string;
  release: string;
  revision: number;
  digest: string;
}

export async function checkProfiles(files: string[]): Promise<{ profiles: CheckedProfile[]; problems: FileProblem[] }> {
  const { valid, problems } = await checkFiles(files, profileSchema, 'profile');
  const profiles = valid.map(({ file, value }) => ({
    file,
    release: value.release,
    revision: value.revision,
    digest: profileDigest(value),
  }));
  return { profiles, problems };
}

/**
 * A profile that is sent again is a duplicate, so it does not take over from a later one of its revision. Whoever
 * restores earlier rules in that way must not go on to a gate that uses the later ones.
 */
export async function overriddenProfiles(api: ApiClient, files: FoundFile[]): Promise<string[]> {
  const paths = files.filter(({ path, piped }) => !piped && MAY_BE_PROFILE.test(path)).map(({ path }) => path);
  const { profiles } = await checkProfiles(paths);
  const faults: string[] = [];
  for (const { file, release, revision } of profiles) {
    // A key that may only write cannot ask, and cannot run the gate either.
    const [stored] = await readProfiles(api, release).catch(() => []);
    const [applied] = stored?.profiles ?? [];
    if (!applied || rulesOf(applied).revision !== revision || profiles.some(({ digest }) => digest === applied.digest))
      continue;
    faults.push(
      `${file}: does NOT apply: ${release} has another profile of revision ${revision}. Set a higher \`revision\`.`,
    );
  }
  return faults;
}
