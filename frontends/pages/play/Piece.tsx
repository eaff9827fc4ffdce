import type { Color, View } from 'takt-client';

const COLORS: Color[] = ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'brown', 'black', 'white'];

/** A seat that is named after a colour has that colour, and the others get those that are left. */
export function colorOf(view: View, seat: string): string {
  const names = view.players.map(({ name }) => name);
  const spare = COLORS.filter((color) => !names.includes(color));
  const unnamed = names.filter((name) => !COLORS.includes(name as Color));
  return COLORS.includes(seat as Color) ? seat : spare[unnamed.indexOf(seat) % spare.length] ?? 'black';
}

/** The letter tells pieces apart without their colours. */
function letterOf(view: View, seat: string): string {
  const initial = (name: string) => ([...name][0] ?? '').toUpperCase();
  const alike = view.players.filter(({ name }) => initial(name) === initial(seat));
  return initial(seat) + (alike.length > 1 ? String(alike.findIndex(({ name }) => name === seat) + 1) : '');
}

export function Piece({ view, seat }: { view: View; seat: string }) {
  return <span className={`piece ${colorOf(view, seat)}`} aria-hidden="true">{letterOf(view, seat)}</span>;
}
