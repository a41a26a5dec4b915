// A session is stored with the tags that it has, and matches a filter if it has all of the filter's.
import { compact, uniq } from 'es-toolkit';
import { callStatusOf, reviewCounts, type Session } from '#lib/domain/policy';

export interface TagFilter {
  actor?: string | null;
  policyVersion?: string | null;
  violatedControl?: string | null;
  violating?: boolean | null;
  /** Whether the two before go by what stands after the reviews. */
  asReviewed?: boolean | null;
  fullyRead?: boolean | null;
  underReview?: boolean | null;
  reviewed?: boolean | null;
  reviewedWithoutApproval?: boolean | null;
  hasActor?: boolean | null;
}

const FLAGS = ['fullyRead', 'underReview', 'reviewed', 'reviewedWithoutApproval', 'hasActor'] as const;
type Flag = (typeof FLAGS)[number];

const flagTag = (name: Flag, value: boolean | null | undefined): string => (value == null ? '' : `${name} ${value}`);

/** With an actor, a violation must be that actor's own. Names hold no line break. */
const violationTag = (control: string, asReviewed: boolean, actor: string | null | undefined): string =>
  [asReviewed ? 'reviewed' : 'violated', control, actor ?? ''].join('\n');

const [ANY, NONE] = ['\tany', '\tnone'];

export function tagsOfFilter(filter: TagFilter): string[] {
  const { actor, policyVersion, violatedControl, violating } = filter;
  const controls = compact([violatedControl, violating != null && (violating ? ANY : NONE)]);
  return compact([
    actor != null && `actor ${actor}`,
    policyVersion != null && `version ${policyVersion}`,
    ...controls.map((control) => violationTag(control, filter.asReviewed === true, actor)),
    // A call that could not be read is never listed as clean.
    violating === false && flagTag('fullyRead', true),
    ...FLAGS.map((name) => flagTag(name, filter[name])),
  ]);
}

export function tagsOfSession(session: Session): string[] {
  const { conduct, coverage, violatedControls, reviewedControls } = callStatusOf(session);
  const whole = { actor: null, violated: violatedControls, reviewed: reviewedControls };
  const named = conduct.filter(({ actor }) => actor !== null);
  const tagsOf = (controls: string[], asReviewed: boolean, actor: string | null): string[] =>
    [controls.length > 0 ? ANY : NONE, ...controls].map((control) => violationTag(control, asReviewed, actor));
  return uniq([
    ...named.flatMap(({ actor }) => tagsOfFilter({ actor })),
    ...session.summary.cells.flatMap(({ policyVersion }) => tagsOfFilter({ policyVersion })),
    ...[whole, ...named].flatMap(({ actor, violated, reviewed }) => [
      ...tagsOf(violated, false, actor),
      ...tagsOf(reviewed, true, actor),
    ]),
    ...tagsOfFilter({
      fullyRead: coverage === 'FULL',
      underReview: session.reviews.some(({ status }) => status === 'PENDING'),
      reviewed: session.reviews.some(reviewCounts),
      reviewedWithoutApproval: session.reviews.some(({ status }) => status === 'UNAPPROVED'),
      hasActor: named.length > 0,
    }),
  ]);
}
