// One game in the lobby, with the ways to start a match of it.

import { useRef } from 'react';
import type { Bot, Model, NewMatch } from 'takt-client';

import { Rules } from './About';
import { Inputs, valuesIn } from './Fields';
import { remember } from './places';
import { goTo } from './Seating';
import { client } from './server';
import { spaced } from './words';

interface Props {
  model: Model;
  token: string;
  /** Returns the player's name, or else asks for it and returns nothing. */
  needName: () => string | undefined;
  complain: (error: unknown) => void;
}

export function GameCard({ model, token, needName, complain }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const level = useRef<HTMLSelectElement>(null);
  async function start(request: NewMatch, name?: string): Promise<void> {
    const values = valuesIn(form.current as HTMLFormElement, model.parameters);
    // A secret parameter that is left empty keeps its default.
    const parameters = Object.fromEntries(Object.entries(values).filter(([key, value]) =>
      (value !== '' && value !== null) || !model.parameters.some((each) => each.name === key && each.secret)));
    const { id, players, owner } = await client(token || undefined).create({ model: model.name, parameters, ...request });
    const links = Object.entries(players);
    remember(id, model.name, { owner, links });
    goTo(request.open ? await client(token || undefined).join(id, { name }) : { id, token: links[0]?.[1] ?? null });
  }
  const invite = () => {
    const name = needName();
    if (name) start({ open: true }, name).catch(complain);
  };
  return (
    <section className="panel game" aria-label={spaced(model.name)}>
      <h3>{spaced(model.name)}</h3>
      <p>{model.goal || model.summary}</p>
      <div className="choices">
        <button className="primary" onClick={() => void start({ bots: level.current?.value as Bot }).catch(complain)}>Play a bot</button>
        <button onClick={invite}>Play people</button>
      </div>
      {model.rules && <details><summary>Rules</summary><Rules model={model} /></details>}
      <details>
        <summary>Options</summary>
        <form ref={form} onSubmit={(event) => event.preventDefault()}><Inputs fields={model.parameters} /></form>
        <label><span>Bots</span><select ref={level}><option value="search">think ahead</option><option value="random">move at random</option></select></label>
        <button onClick={() => void start({}).catch(complain)}>Start unlisted, with a link for each seat</button>
      </details>
    </section>
  );
}
