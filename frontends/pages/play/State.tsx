// What a game with no table shows: the player's own things first, and none of the bookkeeping.

import type { Json, Model, View } from 'takt-client';

import { namesIn, spaced, spell } from './words';

type Rows = [string, string][];

const MOST_ROWS = 200;

function Group({ title, rows }: { title: string; rows: Rows }) {
  return rows.length === 0 ? null : (
    <section className="panel">
      <h2>{title}{rows.length > MOST_ROWS && ` (the first ${MOST_ROWS} of ${rows.length})`}</h2>
      <dl>{rows.slice(0, MOST_ROWS).map(([name, value], at) => <div key={at}><dt>{name}</dt><dd>{value}</dd></div>)}</dl>
    </section>
  );
}

export function State({ view, model }: { view: View; model: Model }) {
  const names = namesIn(view);
  const parameters = new Set(model.parameters.map(({ name }) => name));
  const shown = <T,>(rows: Record<string, T>) => Object.entries(rows).filter(([type]) => !model.bookkeeping.includes(type));
  // A row of one field needs no name for it, and a zone of cards is its cards or their number.
  const inWords = (type: string, row: Json) => {
    const fields = row as Record<string, Json | undefined>;
    const values = Object.values(fields) as Json[];
    if (type === 'Zone' && 'seen_by' in fields) return fields.cards ? spell(fields.cards, names) : `${spell(fields.size ?? 0, names)} face down`;
    return spell(values.length === 1 ? values[0] ?? null : row, names);
  };
  const rowsOf = (rows: Record<string, Json>): Rows => shown(rows).map(([type, row]) => [type === 'Zone' ? 'Cards' : spaced(type), inWords(type, row)]);
  const isSetting = (row: Json) => Object.keys(row ?? {}).every((field) => parameters.has(field));
  const resources = Object.fromEntries(Object.entries(view.world.resources).filter(([, row]) => !isSetting(row)));
  const own = view.world.entities.find(({ name }) => name === view.you);
  const others: Rows = view.world.entities.filter((each) => each !== own && shown(each.components).length > 0)
    .map((each, at) => [each.name || each.id, at < MOST_ROWS ? rowsOf(each.components).map((row) => row.join(': ')).join('; ') : '']);
  return (
    <div id="state">
      <Group title="Yours" rows={rowsOf(own?.components ?? {})} />
      <Group title="The game" rows={[...rowsOf(resources), ...Object.entries(view.metrics).map(([name, value]): [string, string] => [spaced(name), spell(value, names)])]} />
      <Group title={own ? 'Others' : 'Everyone'} rows={others} />
      {shown(view.world.tables).map(([type, rows]) => (
        <Group key={type} title={spaced(type)} rows={rows.map(([key, row]) => [spell(key, names), spell(row, names)])} />
      ))}
    </div>
  );
}
