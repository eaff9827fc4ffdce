// The moves that are not on the table.
//
// An action with no fields always has its button in the same place, so nothing shifts under a
// pointer that waits for its turn. No button is ever disabled, because that would take the focus
// from it, and would hide the rules' reason for refusing the move.

import { useLayoutEffect, useRef } from 'react';
import type { FormEvent } from 'react';
import type { Model, View } from 'takt-client';

import { Inputs, valuesIn } from './Fields';
import { inPlainWords } from './server';
import type { Play } from './useMatch';
import { spaced } from './words';

interface Props {
  view: View;
  model: Model;
  play: Play;
  notify: (notice: string) => void;
}

type Choice = View['legal'][number] & { label: string };

const MOST_BUTTONS = 12;

function Choices({ choices, play }: { choices: Choice[]; play: Play }) {
  const list = useRef<HTMLSelectElement>(null);
  const choose = (choice: Choice | undefined, clicks: number) => choice && play({ action: choice.action, fields: choice.fields }, clicks);
  if (choices.length <= MOST_BUTTONS) {
    return <>{choices.map((choice, at) => <button key={at} className="primary" onClick={(event) => choose(choice, event.detail)}>{choice.label}</button>)}</>;
  }
  const name = spaced(choices[0]?.action ?? '');
  return (
    <div className="list">
      <select ref={list} aria-label={name}>{choices.map(({ label }, at) => <option key={`${at} ${label}`}>{label}</option>)}</select>
      <button className="primary" onClick={(event) => choose(choices[list.current?.selectedIndex ?? 0], event.detail)}>{name}</button>
    </div>
  );
}

function Forms({ view, model, play, notify, isNeeded }: Props & { isNeeded: boolean }) {
  const entities = view.world.entities.map(({ name }) => name).filter(Boolean).slice(0, 1000);
  const submit = (event: FormEvent<HTMLFormElement>, action: Model['actions'][number]) => {
    event.preventDefault();
    try {
      play({ action: action.name, fields: valuesIn(event.currentTarget, action.fields) });
    } catch (error) {
      notify(inPlainWords(error));
    }
  };
  return (
    <details id="forms" open={isNeeded}>
      <summary>{isNeeded ? 'The game lists no moves for you, so write one here' : 'Write a move of your own'}</summary>
      {model.actions.filter(({ fields }) => fields.length > 0).map((action) => (
        <form key={action.name} aria-label={spaced(action.name)} onSubmit={(event) => submit(event, action)}>
          <Inputs fields={action.fields} entities={entities} />
          <button>{spaced(action.name)}</button>
        </form>
      ))}
    </details>
  );
}

export function Actions(props: Props) {
  const { view, model, play } = props;
  const section = useRef<HTMLElement>(null);
  const hadFocus = section.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) section.current?.focus({ preventScroll: true });
  });

  const spots = view.display?.table?.areas.flatMap((area) => area.spots) ?? [];
  const onTable = new Set(spots.map(({ move }) => JSON.stringify(move)));
  const legal = view.legal.map((move, at) => ({ ...move, label: view.display?.labels[at] ?? move.action }));
  const choices = legal.filter((_, at) => !onTable.has(JSON.stringify(view.legal[at])));
  const plain = model.actions.filter(({ name, fields }) => fields.length === 0 && !(name === 'Resign' && view.display?.can_resign));
  const withFields = model.actions.filter(({ fields }) => fields.length > 0);
  const isNeeded = view.legal.length === 0 && (view.to_act.includes(view.you ?? '') || view.to_act.length === 0);
  const hasForms = isNeeded || withFields.some(({ name, fields }) =>
    !spots.some(({ move }) => move?.action === name) && fields.some((field) => !field.values && field.type !== 'bool'));
  return (
    <section id="actions" aria-label="Your moves" ref={section} tabIndex={-1}>
      {!view.over && !(view.legal.length === 0 && view.display?.out.includes(view.you ?? '')) && (
        <>
          <div className="plain">
            {plain.map(({ name, label }) => {
              const choice = legal.find(({ action }) => action === name);
              return (
                <button key={name} className={choice ? 'primary' : 'quiet'} onClick={(event) => play({ action: name }, event.detail)}>
                  {choice?.label ?? label ?? spaced(name)}
                </button>
              );
            })}
          </div>
          <div className="choices">
            {withFields.map(({ name }) => <Choices key={name} choices={choices.filter(({ action }) => action === name)} play={play} />)}
          </div>
          {hasForms && (withFields.length > 0 ? <Forms {...props} isNeeded={isNeeded} /> : view.to_act.length > 0 && <p>The game lists no moves for you.</p>)}
        </>
      )}
    </section>
  );
}
