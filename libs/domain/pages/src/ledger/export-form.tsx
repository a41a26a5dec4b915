import type { VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { EXPORT_MUTATION } from '#lib/domain/graphql';
import { oneOf, type Form } from '../frame/page.js';
import { Allowed, Field, PostForm, Tick } from '../parts/forms.js';

const NAMED_SCOPES = ['release', 'campaign', 'evaluation', 'session'] as const;

function Speech(): VNode {
  return (
    <Allowed scope="text">
      <Tick label="Include speech and rejected records" name="speech" />
    </Allowed>
  );
}

/** A signed bundle of the thing that a page is about. */
export function ExportButton({ scope, id }: { scope: (typeof NAMED_SCOPES)[number]; id: string }): VNode {
  const name = `Export this ${scope === 'session' ? 'call' : scope}`;
  return (
    <PostForm action={exportForm} name={name} hidden={{ scope, id }}>
      <button>{name}</button>
      <Speech />
    </PostForm>
  );
}

export function LedgerExports(): VNode {
  return (
    <>
      <PostForm action={exportForm} name="Export a period" hidden={{ scope: 'window' }}>
        <Field label="From (UTC)" name="from" type="date" required />
        <Field label="To, included" name="to" type="date" required />
        <button>Export a period</button>
        <Speech />
      </PostForm>
      <PostForm action={exportForm} name="Export the whole ledger" hidden={{ scope: 'all' }}>
        <button>Export the whole ledger</button>
        <Speech />
      </PostForm>
    </>
  );
}

export const exportForm: Form = {
  path: '/export',
  scope: 'export',
  async submit(query, fields) {
    const [scope, id] = [oneOf([...NAMED_SCOPES, 'window', 'all'], fields.get('scope')), fields.get('id')];
    const isNamed = scope !== 'all' && scope !== 'window';
    if (!scope || isNamed !== Boolean(id))
      throw new ProbativeError(
        'BAD_INPUT',
        'An export is of one thing with its id, of a period, or of the whole ledger.',
      );
    const chosen = scope === 'window' ? { from: fields.get('from'), to: fields.get('to') } : { [scope]: id || true };
    const { requestExport } = await query(EXPORT_MUTATION, { ...chosen, redact: !fields.has('speech') });
    return { to: requestExport.path };
  },
};
