// The bundled model "bumpers" as a lockstep game, with one peer in each window.

import { Link, load } from '../index.js';
import type { Report, Session } from '../index.js';
import { colours, draw } from './drawing.js';
import type { Flash } from './drawing.js';
import { steering } from './steering.js';

const find = <T extends HTMLElement>(selector: string) => document.querySelector(selector) as T;

function say(selector: string, text: string): void {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

function showLobby(): void {
  const count = find<HTMLInputElement>('#count');
  count.oninput = () => {
    const game = crypto.getRandomValues(new Uint32Array(1)).join();
    const seats = Array.from({ length: count.validity.valid ? Number(count.value) : 0 }, (_, player) => {
      const item = document.createElement('li');
      const href = `?game=${game}&players=${count.value}&player=${player}`;
      item.append(Object.assign(document.createElement('a'), { href, target: '_blank', textContent: `Play as player ${player + 1}` }));
      return item;
    });
    find('#seats').replaceChildren(...seats);
  };
  count.dispatchEvent(new Event('input'));
  find('#lobby').hidden = false;
}

function showScores(session: Session, own: number): void {
  const { peers, progress } = session;
  find('tbody').replaceChildren(...Array.from(session.world.column('Points.count'), (coins, player) => {
    const peer = peers.find((each) => each.player === player);
    const link = peer ? [`${Math.round(peer.roundTripMs)} ms`, `${Math.round(100 * peer.loss)}%`] : ['', ''];
    const row = document.createElement('tr');
    for (const text of [`Player ${player + 1}${player === own ? ' (you)' : peer ? '' : ' (gone)'}`, String(coins), ...link]) row.insertCell().textContent = text;
    row.style.color = colours[player] ?? '';
    return row;
  }));
  say('#progress', `Tick ${progress.tick}, agreed up to ${progress.agreedTick ?? 0}. Rollbacks: ${progress.rollbacks.count}.`);
}

async function play(game: number, players: number, player: number): Promise<void> {
  const inputDelay = 2;
  const model = (await load()).model('bumpers');
  const step = Number(model.describe().step_ns) / 1e6;
  const session = model.start({ seed: game, parameters: { players } }).becomeSession({
    player, players, inputDelay, prediction: 12, session: game, allows: (sender, actor) => actor === `player ${sender}`,
  });
  const link = new Link(location.origin, `bumpers-${game}`, { onMessage: catchUp });
  const [own, canvas, flashes] = [`player ${player}`, find<HTMLCanvasElement>('canvas'), new Map<number, Flash>()];
  const wanted = steering(canvas);
  const hasStarted = () => session.progress.confirmedTick > inputDelay || players === 1;
  let [due, lastWay, refusal] = [performance.now(), '', ''];

  function show({ events }: Report): void {
    for (const { id, isNew, state, fields } of events) {
      if (isNew) flashes.set(id, { ...(fields as { x: number; y: number }), at: performance.now() });
      if (state === 'withdrawn') flashes.delete(id);
    }
    flashes.forEach(({ at }, id) => performance.now() - at > 500 && flashes.delete(id));
  }

  function frame(): void {
    refusal = link.deliverTo(session).pop() ?? refusal;
    const way = wanted(session.world.get<Flash>(own, 'Bumper') as Flash);
    if (JSON.stringify(way) !== lastWay && !session.progress.isDropped) session.submit(own, 'Steer', way);
    lastWay = JSON.stringify(way);
    show(session.progress.ticksToWait > 0 ? session.settle() : session.advance());
    if (hasStarted() && link.isOpen) session.peers.forEach((peer) => peer.silenceMs > 3000 && session.drop(peer.player));
    link.sendFrom(session);
  }

  function catchUp(): void {
    for (due = Math.max(due, performance.now() - 8 * step); due <= performance.now(); due += step) frame();
  }

  function status(): string {
    const { desync, isDropped } = session.progress;
    if (desync) return `Your game and that of player ${desync.player + 1} differ at tick ${desync.tick}.`;
    if (isDropped) return 'The others have gone on without you.';
    if (!link.isOpen) return 'Connecting to the relay. The server needs --relay.';
    if (!hasStarted()) return refusal || 'Waiting for the other players to open their links.';
    return 'Steer with the arrow keys, or hold the pointer on the rink.';
  }

  setInterval(catchUp, step);
  setInterval(() => { showScores(session, player); say('#status', status()); }, 200);
  (function paint() {
    catchUp();
    draw(canvas, session.world, player, flashes.values());
    requestAnimationFrame(paint);
  })();
}

const query = new URLSearchParams(location.search);
if (query.has('game')) {
  find('#game').hidden = false;
  play(Number(query.get('game')), Number(query.get('players')), Number(query.get('player'))).catch((error: Error) => say('#status', `The game cannot start: ${error.message}`));
} else {
  showLobby();
}
