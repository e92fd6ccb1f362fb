// A form's labelled fields.
import type { VNode } from "preact";
import { useId } from "preact/hooks";

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** It takes a whole row. */
  wide?: boolean;
}

interface TextFieldProps extends FieldProps {
  hint?: string;
  placeholder?: string;
  inputMode?: "decimal" | "numeric";
}

/** For a name, a number or a command, which a phone must not correct. */
export function TextField({ label, onChange, hint, wide, ...input }: TextFieldProps): VNode {
  const id = useId();

  return (
    <div class={wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      <input
        {...input}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {hint && <p id={`${id}-hint`}>{hint}</p>}
    </div>
  );
}

interface TimeFieldProps extends FieldProps {
  type: "time" | "datetime-local";
}

export function TimeField({ label, type, value, onChange, wide }: TimeFieldProps): VNode {
  return (
    <label class={wide ? "wide" : ""}>
      {label}
      <input type={type} value={value} onInput={(event) => onChange(event.currentTarget.value)} />
    </label>
  );
}

interface SelectFieldProps extends FieldProps {
  options: Array<[value: string, label: string]>;
}

export function SelectField({ label, value, onChange, wide, options }: SelectFieldProps): VNode {
  const id = useId();

  return (
    <div class={wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
