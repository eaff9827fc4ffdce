import type { View } from 'takt-client';

import { Piece } from './Piece';

export function Players({ view }: { view: View }) {
  return (
    <section id="players" className="panel">
      <h2>Players</h2>
      <ul>
        {view.players.map((seat, at) => {
          const tags = [seat.name === view.you && 'you', seat.bot && 'bot', view.display?.out.includes(seat.name) && 'out',
            seat.free && 'free seat', seat.invited && 'invited', view.to_act.includes(seat.name) && 'to move'];
          return (
            <li key={seat.name} className={view.to_act.includes(seat.name) ? 'moving' : ''}>
              <p>
                <Piece view={view} seat={seat.name} /> <b>{seat.player ?? seat.name}</b>{seat.player && ` (${seat.name})`}
                {tags.map((tag) => tag && <span key={tag} className="tag"> {tag}</span>)}
              </p>
              <p className="facts">{view.display?.facts?.[at]?.map((fact, line) => <span key={line}>{fact} </span>)}</p>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
