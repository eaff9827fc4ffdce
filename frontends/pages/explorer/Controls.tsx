// Changes a run: its parameters and its actions. A change in the past starts a branch.

import { useState } from 'react';
import type { FormEvent } from 'react';
import type { Action } from 'takt-client';

import { Inputs, valuesIn } from '../play/Fields';
import type { Answers, Run } from './api';
import { useAnswer } from './asking';
import { Answer } from './parts';
import { To, useHere } from './place';

export interface Changes {
  queue: (body: object) => void;
  submit: (actor: string, action: Action) => void;
  restart: (body: object) => void;
  branch: () => void;
  fail: (error: Error) => void;
}

type Known = Answers['controls'];

/** Calls `use` with the form and the value of the button that sent it. */
const sending = (changes: Changes, use: (form: HTMLFormElement, button: string) => void) => (event: FormEvent<HTMLFormElement>) => {
  event.preventDefault();
  try {
    use(event.currentTarget, ((event.nativeEvent as SubmitEvent).submitter as HTMLButtonElement | null)?.value ?? '');
  } catch (error) {
    changes.fail(error as Error);
  }
};

function Parameters({ known: { seed, parameters }, changes }: { known: Known; changes: Changes }) {
  const send = sending(changes, (form, button) => {
    const typed = (name: string) => new FormData(form).get(name) as string;
    const texts = (wanted: Known['parameters']) => Object.fromEntries(wanted.map(({ name }) => [name, typed(name)]));
    const changed = parameters.filter(({ name, value }) => typed(name) !== value);
    const late = changed.find((each) => each.needs_restart)?.name ?? (typed('takt.seed') !== seed && 'The seed');
    if (button === 'restart') return changes.restart({ seed: typed('takt.seed'), parameters: texts(parameters) });
    if (late) throw new Error(`${late} is read only at the start, so press Restart.`);
    if (changed.length > 0) changes.queue({ parameters: texts(changed) });
  });
  const fields = [...parameters.map(({ value, help, needs_restart, ...field }) => ({ ...field, default: value, help: help + (needs_restart ? ' (read at the start)' : '') })),
    { name: 'takt.seed', type: 'u64', default: seed }];
  return (
    <form id="parameters" onSubmit={send} key={JSON.stringify(fields)}>
      <Inputs {...{ fields }} />
      <div className="choices">{parameters.length > 0 && <button value="apply">Apply</button>}<button value="restart">Restart</button></div>
    </form>
  );
}

function Actions({ known: { actions }, changes }: { known: Known; changes: Changes }) {
  const [name, setName] = useState('');
  const action = actions.find((each) => each.name === name) ?? actions[0];
  if (!action) return null;
  const send = sending(changes, (form, button) => {
    const actor = (new FormData(form).get('takt.actor') as string).trim();
    const move = { action: action.name, fields: valuesIn(form, action.fields) };
    if (button === 'queue') changes.queue({ actor, ...move });
    else changes.submit(actor, move);
  });
  return (
    <form id="action" onSubmit={send}>
      <label><span>Action</span><select value={action.name} onChange={({ target }) => setName(target.value)}>{actions.map((each) => <option key={each.name}>{each.name}</option>)}</select></label>
      <Inputs fields={[{ name: 'takt.actor', type: 'entity', help: 'A name or an id, or empty for none' }]} />
      <Inputs key={action.name} fields={action.fields} />
      <div className="choices"><button value="submit">Submit and step</button><button value="queue">Queue</button></div>
    </form>
  );
}

/** Says what became of the action just submitted, for the views that do not list actions. */
function Receipt() {
  const { at } = useHere();
  const actions = useAnswer('tick', { run: at.run, tick: at.tick }).answer?.actions;
  const deed = actions?.total === actions?.items.length ? actions?.items.slice(-1)[0] : undefined;
  if (!deed) return null;
  return (
    <p id="receipt" role="status">
      <code>{deed.cause}</code> was {deed.reason === undefined ? <span className="accepted">accepted</span> : <span className="refused">refused: {deed.reason}</span>} <To tab="tick">See the tick</To>
    </p>
  );
}

interface Props { run: Run; changes: Changes; version: unknown; showsReceipt: boolean }

export function Controls({ run, changes, version, showsReceipt }: Props) {
  const { at } = useHere();
  const asked = useAnswer('controls', { run: at.run, tick: at.tick }, version);
  const isAtHead = run.is_live && at.tick === run.last;
  return (
    <div id="controls">
      {!isAtHead && <p className="quiet">A change here starts a new branch, and leaves this run as it is. <button onClick={changes.branch}>Branch here</button></p>}
      {isAtHead && run.queued.length > 0 && (
        <div id="queued">
          <h3>Waiting for tick {run.last + 1} <button onClick={() => changes.queue({})}>Clear</button></h3>
          <ul>{run.queued.map((text, index) => <li key={index}><code>{text}</code></li>)}</ul>
        </div>
      )}
      <Answer {...{ asked }}>{(known) => <><Parameters {...{ known, changes }} /><Actions {...{ known, changes }} /></>}</Answer>
      {showsReceipt && <Receipt />}
    </div>
  );
}
