// What a player can do before the start and after the end.

import { useState } from 'react';
import type { FormEvent } from 'react';
import type { Match, Seated, View } from 'takt-client';

import { CopyLink } from './CopyLink';
import { forget, linkTo, playerName, recall, remember, setPlayerName } from './places';
import { client, inPlainWords } from './server';

interface Props {
  view: View;
  match: Match;
  notify: (notice: string) => void;
}

export function goTo({ id, token }: Pick<Seated, 'id' | 'token'>): void {
  location.assign(linkTo(id, { token }));
}

export function Waiting({ view, match, notify }: Props) {
  const complain = (error: unknown) => notify(inPlainWords(error));
  const owner = recall(view.id)?.owner;
  const free = view.players.filter((seat) => seat.free);
  const join = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const name = new FormData(event.currentTarget).get('name') as string;
    setPlayerName(name);
    client().join(view.id, { name }).then(goTo, complain);
  };
  const fill = () => Promise.all(free.map(({ name }) => client().match(view.id, owner).setBot(name, 'search'))).catch(complain);
  const leave = () => (owner && view.players.every((seat) => seat.free || seat.bot || seat.name === view.you)
    ? client().match(view.id, owner).delete() : match.leave()).then(() => {
    forget(view.id);
    location.assign('#');
  }, complain);
  return (
    <section id="waiting" className="panel">
      <h2>{free.length > 0 ? 'This match needs players' : 'The rematch starts when everyone has accepted'}</h2>
      {view.you === null && free.length > 0 && (
        <form className="list" onSubmit={join}>
          <label><span>Your name</span><input name="name" defaultValue={playerName()} required maxLength={50} autoComplete="nickname" /></label>
          <button className="primary">Join</button>
        </form>
      )}
      {free.length > 0 && <CopyLink name="Send this link to a friend" href={linkTo(view.id)} />}
      <div className="choices">
        {owner && free.length > 0 && <button onClick={() => void fill()}>Fill the free seats with bots</button>}
        {view.you !== null && <button onClick={() => void leave()}>Leave</button>}
      </div>
    </section>
  );
}

export function Rematch({ view, match, notify }: Props) {
  const complain = (error: unknown) => notify(inPlainWords(error));
  const [hasDeclined, setHasDeclined] = useState(false);
  const enter = (seated: Seated) => {
    remember(seated.id, view.model, { follows: linkTo(view.id, { seat: view.you ?? '' }) });
    goTo(seated);
  };
  if (hasDeclined) return <p id="rematch" role="status">You have declined the rematch.</p>;
  return (
    <div id="rematch" className="choices">
      <button className="primary" onClick={() => void match.rematch().then(enter, complain)}>{view.rematch ? 'Accept the rematch' : 'Rematch'}</button>
      {view.rematch && <button onClick={() => void match.declineRematch().then(() => setHasDeclined(true), complain)}>Decline</button>}
    </div>
  );
}
