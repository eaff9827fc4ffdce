import { useEffect, useRef, useState } from 'react';
import { TaktError } from 'takt-client';
import type { Model, Summary } from 'takt-client';

import { GameCard } from './GameCard';
import { forget, linkTo, playerName, remembered, setPlayerName } from './places';
import type { Remembered } from './places';
import { goTo } from './Seating';
import { client, inPlainWords } from './server';
import { spaced } from './words';

const playersOf = ({ players }: Summary) => players.filter((seat) => !seat.free).map((seat) => seat.player ?? (seat.bot ? 'a bot' : seat.name)).join(', ');

function OwnMatch({ match, onForget }: { match: Remembered; onForget: () => void }) {
  const [about, setAbout] = useState('');
  const token = match.seats[0]?.[1] ?? match.owner;
  useEffect(() => {
    client(token).list({ mine: true }).then(({ matches }) => {
      const found = matches.find(({ id }) => id === match.id);
      setAbout(found ? `${{ open: 'waiting', playing: 'being played', over: 'over' }[found.state]}: ${playersOf(found)}` : 'gone');
    }, (error) => setAbout(error instanceof TaktError && error.status === 401 ? 'gone' : ''));
  }, [match.id, token]);
  return (
    <li>
      <span><b>{spaced(match.model)}</b> {about}</span>
      {match.seats.map(([seat]) => <a key={seat} href={linkTo(match.id, { seat })}>Open as {seat}</a>)}
      <button onClick={onForget}>Forget</button>
    </li>
  );
}

export function Lobby({ models }: { models: Model[] }) {
  const name = useRef<HTMLInputElement>(null);
  const [token, setToken] = useState<string>();
  const [open, setOpen] = useState<Summary[]>([]);
  const [own, setOwn] = useState(remembered);
  const [notice, setNotice] = useState('');
  const complain = (error: unknown) => {
    if (error instanceof TaktError && error.status === 401) setToken((old) => old ?? '');
    setNotice(inPlainWords(error));
    scrollTo(0, 0);
  };
  const needName = () => (name.current?.reportValidity() ? name.current.value : undefined);
  useEffect(() => {
    document.title = 'Takt';
    const refresh = () => void client().list({ state: 'open' }).then(({ matches }) => setOpen(matches.reverse()), () => undefined);
    const timer = setInterval(() => document.hidden || refresh(), 2000);
    refresh();
    return () => clearInterval(timer);
  }, []);
  const join = (id: string) => {
    const given = needName();
    if (given) client(token || undefined).join(id, { name: given }).then(goTo, complain);
  };
  const joinable = open.filter(({ id }) => !own.some((each) => each.id === id && each.seats.length > 0));
  return (
    <main id="lobby">
      <header>
        <h1>Takt</h1>
        <label><span>Your name</span><input ref={name} name="name" required maxLength={50} autoComplete="nickname" defaultValue={playerName()} onChange={(event) => setPlayerName(event.target.value)} /></label>
        <p id="notice" role="alert">{notice}</p>
        {token !== undefined && <label><span>Token</span><input name="token" type="password" onChange={(event) => setToken(event.target.value.trim())} /></label>}
      </header>
      <h2>Games</h2>
      <div className="games">{models.map((model) => <GameCard key={model.name} token={token ?? ''} {...{ model, needName, complain }} />)}</div>
      <h2>Open matches</h2>
      <ul id="open" className="panel rows">
        {joinable.length === 0 && <li className="quiet">Nobody is waiting. Choose Play people, and send a friend the link.</li>}
        {joinable.map((match) => (
          <li key={match.id}>
            <span><b>{spaced(match.model)}</b> with {playersOf(match) || 'nobody yet'}; {match.players.filter((seat) => seat.free).length} free</span>
            <button className="primary" onClick={() => join(match.id)}>Join</button>
          </li>
        ))}
      </ul>
      {own.length > 0 && (
        <>
          <h2>Your matches</h2>
          <ul id="own" className="panel rows">
            {own.map((match) => <OwnMatch key={match.id} match={match} onForget={() => confirm('Forget this match? Without its link, you lose your seat.') && forget(match.id) && setOwn(remembered())} />)}
          </ul>
        </>
      )}
    </main>
  );
}
