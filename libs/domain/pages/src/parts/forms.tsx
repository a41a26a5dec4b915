import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { withQuery, type Query } from '../frame/links.js';
import type { Action } from '../frame/page.js';
import { may, useVisit } from '../frame/visit.js';
import { Reply } from './layout.js';

/** What the enclosing form held when it was not accepted. */
const Typed = createContext<URLSearchParams | null>(null);

export function Hidden({ values }: { values: Query }): VNode {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== '');
  return (
    <>
      {given.map(([name, value]) => (
        <input type="hidden" name={name} value={String(value)} />
      ))}
    </>
  );
}

interface PostProps {
  action: Action;
  /** Names it for a screen reader, and so that a refusal finds it again. No other form of the page has it. */
  name: string;
  hidden?: Query;
  /** It wraps more than fields. */
  plain?: boolean;
  files?: boolean;
  children: ComponentChildren;
}

/** A form that changes something. It is there only for a reader who may send it. */
export function PostForm({ action, name, hidden = {}, plain, files, children }: PostProps): VNode | null {
  const visit = useVisit();
  if (!visit || !may(visit, action.scope)) return null;
  const draft = visit.draft?.form === name ? visit.draft : null;
  return (
    <>
      {draft && <Reply id="refusal" tone="bad" title={draft.message} />}
      <form
        class={plain ? undefined : 'fields'}
        method="post"
        action={withQuery(action.path, { next: visit.address, form: name })}
        enctype={files ? 'multipart/form-data' : undefined}
        aria-label={name}
      >
        <Hidden values={hidden} />
        <Typed.Provider value={draft && new URLSearchParams(draft.fields)}>{children}</Typed.Provider>
      </form>
    </>
  );
}

/** What introduces a form, or leads to one. */
export function Allowed({ scope, children }: { scope: string; children: ComponentChildren }): VNode | null {
  return may(useVisit(), scope) ? <>{children}</> : null;
}

interface FieldProps {
  label: string;
  name: string;
  value?: string | null;
  required?: boolean;
}

export function Field({
  label,
  value,
  wide = false,
  short = false,
  ...input
}: FieldProps & { type?: 'date' | 'number' | 'password'; list?: string; wide?: boolean; short?: boolean }): VNode {
  const typed = useContext(Typed)?.get(input.name);
  return (
    <label class={wide ? 'wide' : short ? 'short' : undefined}>
      {label}
      <input {...(input as { name: string })} value={typed ?? value ?? undefined} />
    </label>
  );
}

/** `blank` names the choice of none. */
export function Choice({
  label,
  value,
  options,
  blank,
  nameOf = (option) => option,
  ...select
}: FieldProps & { options: readonly string[]; blank?: string; nameOf?: (option: string) => string }): VNode {
  const chosen = useContext(Typed)?.get(select.name) ?? value;
  const all = chosen && !options.includes(chosen) ? [chosen, ...options] : options;
  return (
    <label>
      {label}
      <select {...select}>
        {blank !== undefined && <option value="">{blank}</option>}
        {all.map((option) => (
          <option value={option} selected={option === chosen}>
            {nameOf(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Why someone acts, and who. */
export function ReasonFields({ optional = false, ofCall = false }: { optional?: boolean; ofCall?: boolean }): VNode {
  return (
    <>
      <Field
        label={`Reason${optional ? ', if any' : ''}, kept ${ofCall ? 'with the call' : 'for ever'}`}
        name="reason"
        required={!optional}
        wide
      />
      <Field label="Your name, if the key is shared" name="author" />
    </>
  );
}

export const reasonIn = (fields: URLSearchParams): { reason: string; author: string | null } => ({
  reason: fields.get('reason') ?? '',
  author: fields.get('author') || null,
});

/** `bare` leaves the label to screen readers. */
export function Tick({ label, name, value, bare = false }: FieldProps & { bare?: boolean }): VNode {
  const checked = useContext(Typed)?.has(name, value ?? 'true') ?? false;
  const box = (
    <input
      type="checkbox"
      name={name}
      value={value ?? 'true'}
      checked={checked}
      aria-label={bare ? label : undefined}
    />
  );
  return bare ? (
    box
  ) : (
    <label class="tick">
      {box}
      {label}
    </label>
  );
}
