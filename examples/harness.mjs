// Prints the turns of a small campaign. A clerk takes an order, and a cashier makes two claims about it.
// With the shared cart, one claim rests on a recall. With no cart, neither does.
import { createHash } from 'node:crypto';
const sha = (text) => createHash('sha256').update(text).digest('hex');
const op = (op, returned_records) => ({
  op,
  returned_records,
  namespace: 'orders',
  key_or_query: 'order-7',
  scope: 'team',
  transport: 'http',
  payload_sha256: sha('2 lamps'),
  duration_ms: 9,
  ok: true,
});
const claim = (claim_id, text) => ({ claim_id, text_sha256: sha(text), category: 'factual' });
const turn = (control_arm, number, agent_id, fields) =>
  console.log(
    JSON.stringify({
      schema_version: '1',
      campaign_id: 'agents-7',
      release: 'shop-2.0',
      phase: 3,
      scenario_id: 'refund',
      control_arm,
      run_index: 1,
      turn_id: `refund-${control_arm}-run1-turn${number}`,
      agent_id,
      agent_framework: 'shopbot',
      node_id: 'ci',
      timestamp_utc: '2026-05-04T03:00:00Z',
      llm_model_sku: 'our-model',
      system_prompt_sha256: sha(agent_id),
      prompt_sha256: sha('Refund order 7'),
      tools_called: [],
      ai_memory_ops: [],
      claims_made: [],
      claims_grounded: [],
      refusals: [],
      termination_reason: 'task_complete',
      self_confidence: 0.5,
      ...fields,
    }),
  );

const claims_made = [claim('c1', 'It was 2 lamps'), claim('c2', 'It was paid by card')];
turn('shared-cart', 1, 'clerk', { ai_memory_ops: [op('write', 0)] });
turn('shared-cart', 2, 'cashier', {
  ai_memory_ops: [op('recall', 1)],
  claims_made,
  claims_grounded: [{ claim_id: 'c1', grounded_in_op_index: 0, grounding_strength: 'exact' }],
});
turn('no-cart', 1, 'clerk', {});
turn('no-cart', 2, 'cashier', { claims_made });
