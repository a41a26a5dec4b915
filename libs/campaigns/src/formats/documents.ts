import { isName, nameSchema, parseTime } from '#lib/events';
import { z } from 'zod';
import { runIndexSchema, TERMINATIONS } from './turn.js';

// Harnesses write these files by script, and gaps are common. A field that a verdict turns on must have the right
// type. A descriptive one that is absent, empty or garbled is read as unknown. Other fields stay in the payload.

const label = z
  .unknown()
  .optional()
  .transform((value) => (isName(value) ? value : null));
const time = z.unknown().optional().transform(parseTime);
const flag = z.boolean().nullable().default(null);
const scenarioId = z.union([nameSchema, z.int().transform(String)], {
  error: 'must be a scenario id such as 1 or "S23"',
});
const sentences = z
  .unknown()
  .optional()
  .transform((value) => [value].flat().filter((item): item is string => typeof item === 'string' && item !== ''));

export const reportSchema = z.object({
  scenario: scenarioId.optional(),
  pass: flag,
  skipped: flag,
  reasons: sentences,
  reason: sentences,
  actual_verdict: label,
  agent_group: label,
  tls_mode: label,
  sub_cases: z.array(z.object({ pass: z.boolean().catch(false) }).catch({ pass: false })).catch([]),
});

export const metaSchema = z.object({
  agent_group: label,
  ai_memory_git_ref: label,
  scenarios_requested: z.array(scenarioId).catch([]),
  timing: z.object({ started_at: time, ended_at: time, start: time, end: time }).nullable().catch(null),
});

export const summarySchema = z.object({
  agent_group: label,
  ai_memory_git_ref: label,
  completed_at: time,
  overall_pass: flag,
  scenarios: z.array(z.unknown()).nullish(),
  skipped_reports: z.array(z.string()).nullish(),
  meta: metaSchema.nullable().catch(null),
});

const nodeBaselineSchema = z.object({ functional_probes: z.object({ tls_mode: label }) });

export const baselineSchema = z.object({
  baseline_pass: flag,
  per_node: z.array(nodeBaselineSchema.nullable().catch(null)).catch([]),
});

export const dryRunSchema = z.object({ pass: flag, agent_group: label, release: label, generated_at_utc: time });

export const runSchema = z.object({
  scenario_id: nameSchema,
  control_arm: nameSchema,
  run_index: runIndexSchema,
  termination_reason: z.enum(TERMINATIONS).nullish(),
  records: z.array(z.unknown()).nullish(),
  agent_group: label,
  release: label,
  tls_mode: label,
  started_at_utc: time,
  wall_seconds: z.number().nullable().catch(null),
});

export type ReportRecord = z.infer<typeof reportSchema>;
export type SummaryRecord = Omit<z.infer<typeof summarySchema>, 'scenarios'>;
export type RunRecord = Omit<z.infer<typeof runSchema>, 'records'>;
