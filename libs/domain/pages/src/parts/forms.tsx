import type { VNode } from 'preact';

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
  ...input
}: FieldProps & { type?: 'date' | 'password'; list?: string; wide?: boolean }): VNode {
  return (
    <label class={wide ? 'wide' : undefined}>
      {label}
      <input {...(input as { name: string })} value={value ?? undefined} />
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
  const all = value && !options.includes(value) ? [value, ...options] : options;
  return (
    <label>
      {label}
      <select {...select}>
        {blank !== undefined && <option value="">{blank}</option>}
        {all.map((option) => (
          <option value={option} selected={option === value}>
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

export function Tick({ label, name }: FieldProps): VNode {
  return (
    <label class="tick">
      <input type="checkbox" name={name} value="true" />
      {label}
    </label>
  );
}
