import { EVALUATION_QUERY, type EvaluationData } from '#lib/domain/graphql';
import type { ApiClient } from './api-client.js';
import { ApiError } from './api-error.js';

export async function readEvaluation(api: ApiClient, id: string): Promise<EvaluationData> {
  const { evaluation } = await api.query(EVALUATION_QUERY, { id });
  if (evaluation) return evaluation;
  throw new ApiError('NOT_FOUND', `There is no evaluation "${id}". \`probative evaluations\` lists them.`);
}
