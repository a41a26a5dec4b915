import { retry } from 'es-toolkit';

/** A request that failed. `code` is the server's, or UNAVAILABLE if no Probative server answered. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const PASSING = ['UNAVAILABLE', 'BEHIND', 'RATE_LIMITED'];
const [FIRST_DELAY_MS, LONGEST_DELAY_MS] = [100, 5000];

export interface Patience {
  /** How long to keep trying while the server is away. Five minutes unless given. */
  retryMs?: number;
  signal?: AbortSignal;
}

export function repeatUntil<Result>(
  deadline: number,
  request: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return retry(request, {
    signal,
    shouldRetry: (error) => error instanceof ApiError && PASSING.includes(error.code) && Date.now() < deadline,
    delay: (attempt) => Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2),
  });
}
