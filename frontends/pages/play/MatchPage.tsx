import { useEffect, useMemo, useState } from 'react';
import type { KeyboardEvent } from 'react';
import type { Model } from 'takt-client';

import { About } from './About';
import { Actions } from './Actions';
import { linkTo, recall, remember } from './places';
import type { Place } from './places';
import { Players } from './Players';
import { Rematch, Waiting } from './Seating';
import { client, sentence } from './server';
import { State } from './State';
import { Table } from './Table';
import { Chat, Log } from './Talk';
import { useMatch } from './useMatch';
import { spaced, statusOf } from './words';

function Clock({ timeLeft }: { timeLeft: () => number | null }) {
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => redraw(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = timeLeft();
  const seconds = Math.round((left ?? 0) / 1000);
  const text = seconds >= 7200 ? `${Math.floor(seconds / 3600)} hours` : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  return <span id="clock" role="timer">{left !== null && `${text} left`}</span>;
}

/** A key that is held down would otherwise make one move after another. */
function ignoreRepeats(event: KeyboardEvent): void {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
}

export function MatchPage({ place: { id, token }, models }: { place: Place; models: Model[] }) {
  const match = useMemo(() => client().match(id, token), [id, token]);
  const { view, story, chat, status, notice, play, notify, timeLeft } = useMatch(match);
  const model = models.find(({ name }) => name === view?.model);
  const heading = view ? sentence(statusOf(view)) : '';
  useEffect(() => {
    if (view?.you && token && remember(id, view.model, { seats: [[view.you, token]] })) {
      history.replaceState(null, '', linkTo(id, { seat: view.you }));
    }
  }, [id, token, view?.you, view?.model]);
  useEffect(() => { document.title = view ? `${heading} ${spaced(view.model)}` : 'Takt'; });

  const warning = status === 'reconnecting' ? 'The connection is lost. Trying again…' : '';
  if (!view || !model || status === 'closed') {
    const follows = recall(id)?.follows;
    const declined = follows && view?.state === 'open' && 'The rematch has been called off.';
    return (
      <main className="narrow">
        <h1>Takt</h1>
        <p id="notice" role="alert">{declined || notice || warning || (view ? 'This game is no longer served.' : 'Connecting…')}</p>
        {follows && <p><a href={follows}>Go back to the match before</a></p>}
        <p><a href="#">Go to the lobby</a></p>
      </main>
    );
  }
  const table = view.display?.table;
  const actions = view.you !== null && view.state !== 'open' && <Actions {...{ view, model, play, notify }} />;
  return (
    <main id="match" className={table ? 'with-table' : ''} onKeyDown={ignoreRepeats}>
      <header>
        <h1>{spaced(view.model)} <small>{view.you === null ? 'You are watching' : `You are ${view.you}`}</small></h1>
        <a href="#">Lobby</a>
        <p className="status"><b id="status" role="status">{heading}</b> <Clock timeLeft={timeLeft} /></p>
        <p id="notice" role="alert">{[warning, notice, ...view.display?.problems ?? []].filter(Boolean).join(' ')}</p>
      </header>
      <div className="stage">
        {view.state === 'open' ? <Waiting {...{ view, match, notify }} /> : table && <Table {...{ view, table, play }} />}
      </div>
      <div className="moves">
        {view.over && view.you !== null && <Rematch {...{ view, match, notify }} />}
        {actions}
        {!table && view.state !== 'open' && <State view={view} model={model} />}
      </div>
      <div className="side">
        <Players view={view} />
        <Log story={story} />
        <Chat {...{ match, chat, notify }} maySpeak={view.you !== null} />
        <About {...{ view, model, match, token, notify }} />
      </div>
    </main>
  );
}
