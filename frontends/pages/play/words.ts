// Plain words for the values of a game that declares none.

import type { Json, View } from 'takt-client';

/** Turns "takt.RentDue" into "Rent due". */
export function spaced(name: string): string {
  const words = name.replace(/^.*\./, '').replace(/_/g, ' ')
    .replace(/([a-z0-9])([A-Z])/g, (_, before: string, upper: string) => `${before} ${upper.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function namesIn(view: View): Map<string, string> {
  return new Map(view.world.entities.map((each) => [each.id, each.name]));
}

export function spell(value: Json, names: Map<string, string>, isNested = false): string {
  if (value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'object') return names.get(String(value)) || String(value);
  const text = Array.isArray(value) ? value.map((each) => spell(each, names, true)).join(', ') || 'none'
    : Object.entries(value).map(([key, each]) => `${spaced(key).toLowerCase()} ${spell(each, names, true)}`).join(', ');
  return isNested ? `(${text})` : text;
}

/** Returns a seat's name, with that of the person in it. */
export function whoIs(view: View, name: string): string {
  const seat = view.players.find((each) => each.name === name);
  return seat?.player ? `${seat.player} (${name})` : seat?.bot ? `the bot (${name})` : name;
}

export function statusOf(view: View): string {
  const outcome = view.world.resources.Outcome as { winners?: string[]; reason?: string } | undefined;
  if (view.over && outcome?.winners) {
    const winners = outcome.winners.map((winner) => spell(winner, namesIn(view)));
    const who = winners.map((name) => (name === view.you ? 'you' : whoIs(view, name))).join(' and ');
    return `${who ? `${who} won` : 'It is a draw'}${outcome.reason ? `: ${outcome.reason}` : ''}`;
  }
  if (view.over) return 'The match is over';
  if (view.state === 'open') return 'Waiting for players';
  if (view.you !== null && view.to_act.includes(view.you)) return 'Your move';
  return view.to_act.length > 0 ? `Waiting for ${view.to_act.map((name) => whoIs(view, name)).join(', ')}` : 'The match is on';
}
