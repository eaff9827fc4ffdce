// Inputs for the fields of an action, or for parameters.

import type { Field, Json } from 'takt-client';

import { spaced } from './words';

type Described = Field & { default?: Json; help?: string };

function Input({ field, entities }: { field: Described; entities: string[] }) {
  const choices = field.values ?? (field.type === 'bool' ? ['false', 'true']
    : field.type === 'entity' && entities.length > 0 ? [...entities, ''] : undefined);
  const given = field.default ?? undefined;
  const defaultValue = typeof given === 'object' ? JSON.stringify(given) : given?.toString();
  return (
    <label>
      <span>{spaced(field.name)}</span>
      {choices
        ? <select name={field.name} defaultValue={defaultValue}>{choices.map((each) => <option key={each} value={each}>{each || 'none'}</option>)}</select>
        : <input name={field.name} defaultValue={defaultValue} inputMode={/^u\d/.test(field.type) ? 'numeric' : undefined} autoComplete="off" />}
      {field.help && <small>{field.help}</small>}
    </label>
  );
}

export function Inputs({ fields, entities = [] }: { fields: Described[]; entities?: string[] }) {
  return <>{fields.map((field) => <Input key={field.name} {...{ field, entities }} />)}</>;
}

// A number with more digits than a double holds is kept as it was typed, where the browser can.
function parse(name: string, text: string): Json {
  try {
    return JSON.parse(text, (_, value: unknown, context?: { source: string }) =>
      (typeof value === 'number' && context && context.source.length > 15 ? context.source : value)) as Json;
  } catch {
    throw new Error(`${spaced(name)} must be written as JSON, such as [1, 2]`);
  }
}

/** Numbers go as text, which the server reads exactly. */
export function valuesIn(form: HTMLFormElement, fields: Described[]): Record<string, Json> {
  const data = new FormData(form);
  return Object.fromEntries(fields.map(({ name, type }) => {
    const text = data.get(name) as string;
    return [name, type === 'string' ? text : /^\s*[[{]/.test(text) ? parse(name, text) : text.trim() || null];
  }));
}
