// A grid, a plane or a network, coloured by a field.

import { useEffect, useMemo, useRef } from 'react';
import type { MouseEvent } from 'react';

import { COLORS } from '../plots/spec';
import type { Box, Colors, Network, Positions } from './api';
import { useAnswer } from './asking';
import { gradient, layoutOfNetwork, layoutOfPositions, NO_VALUE, paint, rangeOf } from './painting';
import { Answer, count } from './parts';
import { useHere } from './place';

function Legend({ colors }: { colors: Colors }) {
  const swatch = (background: string, text: string) => <span key={text}><i style={{ background }} /> {text}</span>;
  const [low, high] = rangeOf(colors).map((end) => Number(end.toPrecision(6)));
  const shades = `linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(gradient).join()})`;
  return (
    <p className="legend">
      {colors.categories?.map((name, at) => swatch(COLORS[at] ?? NO_VALUE, name)) ?? (Number.isFinite(low) && <span>{low} <i className="shades" style={{ background: shades }} /> {high}</span>)}
      {colors.values.includes(null) && swatch(NO_VALUE, colors.categories ? 'other or none' : 'none')}
    </p>
  );
}

function Choice({ label, value, options, onChoose }: { label: string; value: string; options: string[]; onChoose: (value: string) => void }) {
  return options.length < 2 ? null : (
    <label>{label} <select {...{ value }} onChange={({ target }) => onChoose(target.value)}>{options.map((each) => <option key={each} value={each}>{each || '(default)'}</option>)}</select></label>
  );
}

function Drawn({ map, maps }: { map: Positions | Network; maps: string[] }) {
  const { place, go, at } = useHere();
  const canvas = useRef<HTMLCanvasElement>(null);
  const layout = useMemo(() => (map.kind === 'network' ? layoutOfNetwork(map) : layoutOfPositions(map)), [map]);
  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const observer = new ResizeObserver(() => paint(element, map, layout, place.entity));
    observer.observe(element);
    return () => observer.disconnect();
  }, [map, place.entity]);
  const [left, top, right, bottom] = layout.box;
  const zoom = (factor: number, centre = [(left + right) / 2, (top + bottom) / 2]) => {
    if (map.kind === 'network') return;
    const round = map.size === 0 ? (value: number) => value : Math.round;
    const [across, down] = [0, 1].map((axis) => {
      const [least = 0, most = 0] = [map.whole[axis], map.whole[axis + 2]];
      const length = Math.min(most - least, Math.max(round((axis === 0 ? right - left : bottom - top) * factor), map.size === 0 ? 0 : 4));
      const start = round(Math.max(least, Math.min((centre[axis] ?? 0) - length / 2, most - length)));
      return [start, start + length] as const;
    }) as [readonly [number, number], readonly [number, number]];
    const box: Box = [across[0], down[0], across[1], down[1]];
    go({ window: box.join() === map.whole.join() ? undefined : box.join() });
  };
  const pointAt = ({ clientX, clientY, currentTarget }: MouseEvent): [number, number] => {
    const frame = currentTarget.getBoundingClientRect();
    return [left + (clientX - frame.left) / frame.width * (right - left), top + (clientY - frame.top) / frame.height * (bottom - top)];
  };
  const choose = (event: MouseEvent) => {
    const [x, y] = pointAt(event);
    const distances = map.ids.map((_, spot) => Math.hypot((layout.x[spot] ?? 0) - x, (layout.y[spot] ?? 0) - y));
    const nearest = distances.reduce((a, b) => Math.min(a, b), Infinity);
    if (nearest <= Math.max(layout.size * 0.75, (right - left) / 40)) go({ entity: map.ids[distances.indexOf(nearest)], ...(place.other !== undefined && { side: at.run }) });
  };
  const isBinned = map.kind === 'positions' && map.ids.length < map.count;
  const shape = Math.max(0.25, Math.min(12, (right - left) / (bottom - top)));
  return (
    <>
      <div className="choices">
        <Choice label="Draw" value={map.map} options={maps} onChoose={(name) => go({ map: name, window: undefined })} />
        {map.kind === 'network' && <Choice label="Layer" value={map.layer} options={map.layers} onChoose={(layer) => go({ layer })} />}
        <Choice label="Colour by" value={map.colors.path} options={map.colors.choices} onChoose={(color) => go({ color })} />
        {map.kind === 'positions' && <><button onClick={() => zoom(0.5)}>Zoom in</button><button disabled={!place.window} onClick={() => zoom(2)}>Zoom out</button></>}
      </div>
      <Legend colors={map.colors} />
      <canvas ref={canvas} role="img" aria-label={`${map.map} of ${count(map.count)} entities, coloured by ${map.colors.path}`} onClick={choose}
        onDoubleClick={(event) => zoom(0.5, pointAt(event))} style={{ aspectRatio: String(shape), width: `min(100%, ${60 * shape}vh)` }} />
      <p className="quiet">
        {map.kind === 'positions' ? `${count(map.count)} entities. ${isBinned ? 'Each square stands for all that are in it.' : 'Click one to see it.'} Double-click to zoom in.`
          : `${count(map.count)} nodes and ${count(map.edges)} edges.`}
        {map.kind === 'network' && map.links.length < map.edges && ` Only ${count(map.ids.length)} nodes and ${count(map.links.length)} edges are drawn, around the chosen entity.`}
      </p>
    </>
  );
}

export function MapView({ maps }: { maps: string[] }) {
  const { at, place: { map, layer, color, window, entity } } = useHere();
  // The colour that the server picks is kept, so that it does not change from tick to tick.
  const picked = useRef<string>();
  const asked = useAnswer('map', { ...at, map, layer, color: color ?? picked.current, window, entity });
  picked.current ??= asked.answer?.colors.path;
  return <Answer {...{ asked }}>{(answer) => <Drawn map={answer} {...{ maps }} />}</Answer>;
}
