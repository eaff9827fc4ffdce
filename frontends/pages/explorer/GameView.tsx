// A game as one of its players saw it, drawn by the play page's own parts.

import type { Action, Model, View } from 'takt-client';

import { State } from '../play/State';
import { Table } from '../play/Table';
import { useAnswer } from './asking';
import { Answer } from './parts';
import { To, useHere } from './place';

export function GameView({ submit }: { submit: (actor: string, action: Action) => void }) {
  const { at, place } = useHere();
  const asked = useAnswer('game', { run: at.run, tick: at.tick, as: place.as });
  const play = (move: Action) => place.as && submit(place.as, move);
  return (
    <Answer {...{ asked }}>{({ players, legal, story, is_over, bookkeeping, table, world }) => {
      const view = { you: place.as ?? null, players: players.map(({ name }) => ({ name, bot: null })), legal: legal.map(({ move }) => move), metrics: {}, world } as View;
      const state = world && <State {...{ view }} model={{ parameters: [], bookkeeping } as unknown as Model} />;
      return (
        <>
          <nav className="chips" aria-label="Viewer">
            <span className="quiet">As seen by</span>
            {players.map(({ name }) => <To key={name} as={name} isCurrent={place.as === name}>{name}</To>)}
            <To as={undefined} isCurrent={!place.as}>a spectator</To>
          </nav>
          <div className="game">
            <div>{table ? <Table {...{ view, table, play }} /> : state}</div>
            <div>
              <ul className="players">{players.map(({ name, facts, acts }) => <li key={name}><b>{name}</b> {acts && <small>to act</small>} {facts.join(' · ')}</li>)}</ul>
              {is_over && <p>The game is over.</p>}
              {legal.length > 0 && (
                <>
                  <h3>Moves <small>A click plays one from here.</small></h3>
                  <div className="choices">{legal.slice(0, 60).map(({ label, move }, index) => <button key={index} onClick={() => play(move)}>{label}</button>)}</div>
                </>
              )}
              <h3>What they were last told</h3>
              <ul className="story">{story.slice(-12).reverse().map((sentence, index) => <li key={index}>{sentence}</li>)}</ul>
            </div>
          </div>
          {table && state && <details><summary>All that they could see</summary>{state}</details>}
        </>
      );
    }}</Answer>
  );
}
