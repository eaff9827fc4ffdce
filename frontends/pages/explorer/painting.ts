// Paints a map on a canvas, which holds tens of thousands of spots where SVG would not.

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Node } from 'd3-force';
import { scheme } from 'vega-scale';

import { COLORS } from '../plots/spec';
import type { Box, Colors, Network, Positions } from './api';

export const NO_VALUE = '#a9afb8';
export const gradient = scheme('viridis');

export function rangeOf({ values }: Colors): [number, number] {
  return values.reduce<[number, number]>(([low, high], value) => (value === null ? [low, high] : [Math.min(low, value), Math.max(high, value)]), [Infinity, -Infinity]);
}

/** Where each spot's centre is, in the units of `box`. */
export interface Layout { box: Box; x: number[]; y: number[]; size: number }

export function layoutOfPositions({ window, size, places }: Positions): Layout {
  return { box: window, size, x: places.x.map((x) => x + size / 2), y: places.y.map((y) => (y ?? 0) + size / 2) };
}

const known = new Map<string, Node>();
let lastShape = '';

/** A node keeps its place from tick to tick, and moves only a little when the edges change. */
export function layoutOfNetwork({ ids, links }: Network): Layout {
  const isNew = ids.filter((id) => known.has(id)).length < ids.length / 2;
  const nodes = ids.map((id) => known.get(id) ?? {});
  const shape = JSON.stringify([ids, links]);
  if (shape !== lastShape) {
    const simulation = forceSimulation(nodes).force('links', forceLink(links.map(([source, target]) => ({ source, target }))))
      .force('apart', forceManyBody()).force('x', forceX().strength(0.06)).force('y', forceY().strength(0.06)).alpha(isNew ? 1 : 0.1).stop();
    for (let left = isNew ? 150 : 15; left > 0; left -= 1) simulation.tick();
  }
  lastShape = shape;
  ids.forEach((id, at) => known.set(id, nodes[at] as Node));
  const [x, y] = [nodes.map((node) => node.x ?? 0), nodes.map((node) => node.y ?? 0)];
  const reach = Math.max(20, ...x.map(Math.abs), ...y.map(Math.abs)) * 1.2;
  return { box: [-reach, -reach, reach, reach], x, y, size: 0 };
}

export function paint(canvas: HTMLCanvasElement, map: Positions | Network, { box: [left, top, right, bottom], x, y, size }: Layout, chosen?: string): void {
  const pen = canvas.getContext('2d');
  if (!pen) return;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const [across, down] = [canvas.width / (right - left), canvas.height / (bottom - top)];
  const pointOf = (at: number): [number, number] => [((x[at] ?? 0) - left) * across, ((y[at] ?? 0) - top) * down];
  const radius = Math.max(1.2, Math.min(9, canvas.clientWidth / Math.sqrt(x.length) / (map.kind === 'network' ? 7 : 5))) * devicePixelRatio;
  const ink = getComputedStyle(canvas).color;
  const [low, high] = rangeOf(map.colors);
  const colorOf = (value: number | null = null) => (value === null ? NO_VALUE : map.colors.categories ? COLORS[value] ?? NO_VALUE : gradient((value - low) / (high - low || 1)));

  pen.strokeStyle = pen.fillStyle = '#8a93a0';
  pen.globalAlpha = 0.6;
  for (const [from, to] of map.kind === 'network' ? map.links : []) {
    const [[startX, startY], [endX, endY]] = [pointOf(from), pointOf(to)];
    pen.setTransform(new DOMMatrix().translate(endX, endY).rotateFromVector(startX - endX, startY - endY));
    pen.stroke(new Path2D(`M0 0 H${Math.hypot(startX - endX, startY - endY)}`));
    pen.fill(new Path2D(`M${radius} 0 l${radius * 1.4} ${radius / 2} v${-radius} z`));
  }
  pen.resetTransform();
  pen.globalAlpha = 1;
  const gap = size * across > 6 ? 1 : 0;
  x.forEach((_, at) => {
    const [centreX, centreY] = pointOf(at);
    pen.fillStyle = colorOf(map.colors.values[at]);
    pen.beginPath();
    const [startX, startY] = [Math.round(centreX - size * across / 2), Math.round(centreY - size * down / 2)];
    if (size === 0) pen.arc(centreX, centreY, radius, 0, 2 * Math.PI);
    else pen.rect(startX, startY, Math.max(1, Math.round(centreX + size * across / 2) - startX - gap), Math.max(1, Math.round(centreY + size * down / 2) - startY - gap));
    pen.fill();
  });
  pen.strokeStyle = pen.fillStyle = ink;
  pen.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
  if (map.kind === 'network' && map.labels.length <= 60) map.labels.forEach((label, at) => pen.fillText(label, pointOf(at)[0] + radius + 3, pointOf(at)[1] - radius));
  const at = map.ids.indexOf(chosen ?? '');
  if (at < 0) return;
  pen.lineWidth = 2.5 * devicePixelRatio;
  pen.beginPath();
  pen.arc(...pointOf(at), Math.max(radius, size * across * 0.7) + 4, 0, 2 * Math.PI);
  pen.stroke();
}
