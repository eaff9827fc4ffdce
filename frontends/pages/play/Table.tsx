// Draws the areas that a game declares: grids, tracks, cards and dice.

import { useState } from 'react';
import type { CSSProperties, KeyboardEvent, ReactNode, SyntheticEvent } from 'react';
import type { Area, View } from 'takt-client';

import { Spot } from './Spot';
import type { Play } from './useMatch';

interface Props {
  view: View;
  area: Area;
  play: Play;
}

const shape = (columns: number, rows: number) => ({ '--columns': columns, '--rows': rows }) as CSSProperties;

/** A grid is one stop for the Tab key, and the arrow keys move within it. */
function Grid({ view, area, play }: Props) {
  const columns = area.columns || Math.ceil(Math.sqrt(area.spots.length));
  const [focused, setFocused] = useState(-1);
  const [aim, setAim] = useState<string>();
  const stop = area.spots[focused]?.move ? focused : area.spots.findIndex((spot) => spot.move);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    let next = stop + step;
    while (area.spots[next] && !area.spots[next]?.move) next += step;
    (event.currentTarget.children[next] as HTMLElement | undefined)?.focus();
  };
  const onAim = (event: SyntheticEvent) => setAim((event.target as HTMLElement).closest<HTMLElement>('.spot')?.dataset.move);
  return (
    <div role="group" aria-label={area.title || 'Board'} className={`board grid ${area.color ? `holes ${area.color}` : ''}`}
      style={shape(columns, Math.ceil(area.spots.length / columns))} onKeyDown={onKeyDown}
      onFocus={(event) => setFocused([...event.currentTarget.children].indexOf(event.target))}
      onMouseOver={onAim} onMouseLeave={() => setAim(undefined)}>
      {area.spots.map((spot, at) => (
        <Spot key={at} {...{ view, area, spot, play }} tabIndex={at === stop ? 0 : -1} isAimedAt={aim !== undefined && aim === JSON.stringify(spot.move)}
          place={`Row ${Math.floor(at / columns) + 1}, column ${(at % columns) + 1}`} />
      ))}
    </div>
  );
}

/** A track runs clockwise round the edge of a square. */
function Track({ view, area, play, children }: Props & { children: ReactNode }) {
  const side = Math.max(2, Math.ceil(area.spots.length / 4));
  const cellOf = (at: number) => {
    const along = at % side;
    const [row, column] = [[0, along], [along, side], [side, side - along], [side - along, 0]][Math.floor(at / side)] ?? [];
    return { gridRow: (row ?? 0) + 1, gridColumn: (column ?? 0) + 1 };
  };
  return (
    <div role="group" aria-label={area.title || 'Track'} className="board track" style={shape(side + 1, side + 1)}>
      {area.spots.map((spot, at) => <Spot key={at} {...{ view, area, spot, play }} style={cellOf(at)} />)}
      <div className="middle">{children}</div>
    </div>
  );
}

function Row({ view, area, play }: Props) {
  return (
    <div role="group" aria-label={area.title || area.layout} className={`zone ${area.layout}`}>
      {area.spots.length > 0 && <p aria-hidden="true">{area.title}</p>}
      <div>{area.spots.map((spot, at) => <Spot key={at} {...{ view, area, spot, play }} />)}</div>
    </div>
  );
}

/** The dice and the caption go in the middle of a track, if there is one. */
export function Table({ view, table, play }: { view: View; table: { areas: Area[]; caption: string }; play: Play }) {
  const track = table.areas.find(({ layout }) => layout === 'track');
  const caption = <p id="caption">{table.caption}</p>;
  const dice = table.areas.map((area, at) => area.layout === 'dice' && <Row key={at} {...{ view, area, play }} />);
  return (
    <section id="table" aria-label="Table">
      {table.areas.map((area, at) => (
        area.layout === 'grid' ? <Grid key={at} {...{ view, area, play }} />
          : area.layout === 'track' ? <Track key={at} {...{ view, area, play }}>{area === track && <>{dice}{caption}</>}</Track>
            : (area.layout === 'cards' || !track) && <Row key={at} {...{ view, area, play }} />))}
      {!track && table.caption && caption}
    </section>
  );
}
