import { allNodes, REVIEW_MUTATION, REVIEWS_QUERY, RULING_MUTATION, type ReviewData } from '#lib/domain/graphql';
import { paragraph, reviewsPage } from '#lib/domain/pages';
import { REVIEW_STATUSES, type ReviewKind } from '#lib/domain/policy';
import type { CliCommand } from '../command.js';
import { count } from '../options.js';
import { withStore } from '../with-store.js';

interface Options {
  control: string;
  turn?: number;
  reason: string;
  author?: string;
}

const AUTHOR = ['--author <name>', 'who says so, if the credential is shared'] as const;

export function addReview(program: CliCommand): void {
  const review = program
    .command('review')
    .description('dispute a violation or add a missed one, and approve what others have disputed or added')
    .examples(
      'review dispute call-7 --control DBC-01 --reason "The agent spoke of a colleague"',
      'review add call-7 --control EIT-01 --turn 4 --reason "A supervisor was asked for"',
      'review',
      'review approve REVIEW_ID',
    );
  review
    .command('list', { isDefault: true })
    .description('the reviews that await approval, oldest first')
    .option('--all', 'those that are settled too')
    .option('--session <id>', "only this call's")
    .action(listReviews);
  const proposing = (name: string, kind: ReviewKind, turn: string): CliCommand =>
    review
      .command(name)
      .argument('<session>')
      .requiredOption('--control <id>', 'such as IDG-01')
      .option('--turn <number>', turn, count)
      .requiredOption('--reason <text>', 'why')
      .option(...AUTHOR)
      .action((sessionId: string, options: Options, command: CliCommand) =>
        withStore(command, (api) => api.query(REVIEW_MUTATION, { ...options, sessionId, kind })).then(printer(command)),
      );
  proposing('dispute', 'DISPUTE', "only this turn's (default: all the call's violations of the control)").description(
    'say that a violation did not happen',
  );
  proposing('add', 'ADDITION', 'the turn in which it happened').description('add a violation that the engine missed');
  const ruling = (name: string, approve: boolean): CliCommand =>
    review
      .command(name)
      .argument('<review>')
      .option('--reason <text>', 'why')
      .option(...AUTHOR)
      .action((id: string, options: Partial<Options>, command: CliCommand) =>
        withStore(command, (api) => api.query(RULING_MUTATION, { ...options, review: id, approve })).then(
          printer(command),
        ),
      );
  ruling('approve', true).description("make someone else's review count");
  ruling('decline', false).description('refuse a review, or take back your own');
}

const printer =
  (command: CliCommand) =>
  ({ review }: { review: ReviewData }): void => {
    const next = review.status === 'PENDING' ? ` They run: probative review approve ${review.eventId}` : '';
    command.printResultPage(review, [...reviewsPage([review]), paragraph(REVIEW_STATUSES[review.status] + next)]);
  };

async function listReviews({ all, session }: { all?: boolean; session?: string }, command: CliCommand): Promise<void> {
  const variables = { status: all ? null : ('PENDING' as const), sessionId: session };
  const reviews = await withStore(command, (api) => allNodes(api.query, REVIEWS_QUERY, variables));
  const none = paragraph(all ? 'There is no review.' : 'No review awaits approval. --all lists the others.');
  command.printResultPage({ reviews }, reviews.length > 0 ? reviewsPage(reviews) : [none]);
}
