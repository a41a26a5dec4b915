import {
  canonicalJson,
  draftOf,
  isName,
  readPayload,
  releaseOfRef,
  schemaRejection,
  sha256Hex,
  standingEvents,
  type DocumentReader,
  type Draft,
  type LedgerEvent,
  type Outranked,
} from '#lib/domain/events';
import { PROFILE, releaseStream } from '../streams.js';
import { defaultProfile } from './built-in.js';
import { profileSchema, storedProfileSchema, type Profile } from './profile.js';

export interface AppliedProfile {
  rules: Profile;
  digest: string;
  /** Null for the default, which stands in when a release has no profile. */
  eventId: string | null;
}

export function profileDigest(profile: Profile): string {
  return sha256Hex(canonicalJson(profile));
}

/** Profiles that differ only in spelling out a default are one profile. */
function registration(profile: Profile): Omit<Draft, 'data'> {
  const digest = profileDigest(profile);
  return {
    type: PROFILE,
    stream: releaseStream(releaseOfRef(profile.release)),
    identity: digest,
    occurredAt: null,
    details: { sameness: digest },
  };
}

export function profileDraft(profile: Profile): Draft {
  return { ...registration(profile), data: Buffer.from(JSON.stringify(profile)) };
}

export const profileReader: DocumentReader = {
  recognises: (value) => value.kind === 'probative.profile',
  subjectOf: ({ value }) => ({ stream: isName(value.release) ? releaseStream(releaseOfRef(value.release)) : null }),
  read(document) {
    const parsed = profileSchema.safeParse(document.value);
    if (!parsed.success) return [schemaRejection(document, this.subjectOf(document), parsed.error)];
    return [draftOf(document, registration(parsed.data))];
  },
};

/** The profiles among a release's events, the one that applies first. */
export function registeredProfiles(events: LedgerEvent[]): AppliedProfile[] {
  return standingEvents(events)
    .filter((event) => event.type === PROFILE)
    .flatMap((event) => {
      const rules = readPayload(event, storedProfileSchema);
      return rules ? [{ rules, digest: profileDigest(rules), eventId: event.id }] : [];
    })
    .reverse()
    .sort((a, b) => b.rules.revision - a.rules.revision);
}

export function appliedProfile(release: string, events: LedgerEvent[]): AppliedProfile {
  const rules = defaultProfile(release);
  return registeredProfiles(events)[0] ?? { rules, digest: profileDigest(rules), eventId: null };
}

/** A profile that is sent again is a duplicate, so it does not take over from a later one of its revision. */
export function outrankedProfile(digest: string, profiles: AppliedProfile[]): Outranked | null {
  const [applied, own] = [profiles[0], profiles.find((each) => each.digest === digest)];
  if (!own || own === applied || own.rules.revision !== applied?.rules.revision) return null;
  const { release, revision } = own.rules;
  const message = `does NOT apply: ${release} has another profile of revision ${revision}. Set a higher \`revision\`.`;
  return { by: applied.digest, message };
}
