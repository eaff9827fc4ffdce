// Describes a plot to Vega.

import type { Axis as VegaAxis, Legend, Mark, Scale as VegaScale, Spec } from 'vega-typings';

import { drawable, exactly, scaleFor } from './scales';
import type { Scale } from './scales';
import type { Axis, Plot } from './types';

export interface Scales { x: Scale; y: Scale; z: Scale }

// Lines differ in dash and symbol too, so that they can be told apart in grey.
export const COLORS = ['#1f77c4', '#d55e00', '#009e73', '#c05fa0', '#a87600', '#3b9fd6', '#8f66c4', '#7b8290'];
const DASHES = [[1, 0], [7, 4], [2, 3], [9, 3, 2, 3], [13, 4], [4, 7], [2, 3, 2, 8], [9, 3, 2, 3, 2, 3]];
const SHAPES = ['circle', 'square', 'triangle-up', 'diamond', 'cross', 'triangle-down', 'triangle-left', 'triangle-right'];

const present = (values: (number | null)[] = []) => values.filter((value): value is number => value !== null);

/** Plots that are given together share their scales. */
export function scalesOf(plots: Plot[]): Scales[] {
  const series = plots.flatMap((plot) => plot.series);
  const reach = series.flatMap(({ y, z }) => y.flatMap((mean, at) => (mean !== null && z?.[at] ? [-1, 1].map((side) => mean + side * (z[at] ?? 0)) : [])));
  const y = scaleFor(series.flatMap((each) => present(each.y)), 1000, { reach });
  const z = scaleFor(series.flatMap((each) => present(each.z)), 1000);
  return plots.map((plot) => {
    const along = plots.filter((other) => other.x.title === plot.x.title).flatMap((other) => other.series.flatMap(({ x }) => x));
    return { x: scaleFor(along, plot.kind === 'series' ? Infinity : 30, { allowsZero: true }), y, z };
  });
}

function numeric(name: string, { type, domain, constant }: Scale, rest: object): VegaScale {
  return { name, type, domain, zero: false, ...(type === 'symlog' && { constant }), ...rest };
}

function positions(name: 'x' | 'y', plot: Plot, scale: Scale): VegaScale {
  const range = name === 'x' ? 'width' : 'height';
  const domain = plot[name].categories?.map((_, at) => at);
  if (domain) return plot.kind === 'heat' ? { name, type: 'band', domain, range, reverse: name === 'y' } : { name, type: 'point', domain, range, padding: 0.5 };
  return numeric(name, scale, { range, clamp: true, ...(name === 'y' ? { nice: scale.type === 'linear' ? 5 : true } : { padding: plot.kind === 'series' ? 0 : 10 }) });
}

const labelsOf = ({ domain }: Scale) => ({ labels: { update: { text: { signal: `labelOn(datum.value, ${domain.join(', ')})` } } } });

function powersIn({ type, domain: [low, high], constant }: Scale): number[] {
  const first = Math.floor(Math.log10(type === 'log' ? low : constant));
  const count = Math.ceil(Math.log10(high)) - first + 1;
  return [...(type === 'log' ? [] : [0]), ...Array.from({ length: count }, (_, at) => Number(`1e${first + at}`))];
}

function guide(name: 'x' | 'y', plot: Plot, scale: Scale, width: number): VegaAxis {
  const { title, categories }: Axis = plot[name];
  const common = { scale: name, orient: name === 'x' ? 'bottom' : 'left', labelOverlap: 'greedy', labelSeparation: 6 } as const;
  if (categories) {
    const isCrowded = name === 'x' && Math.max(...categories.map(({ length }) => length)) * 7 * categories.length > width - 80;
    return { ...common, title, labelLimit: 0, labelOverlap: categories.length > 16, ...(isCrowded && { labelAngle: -45, labelAlign: 'right' }),
      encode: { labels: { update: { text: { signal: `${name}Names[datum.value]` } } } } };
  }
  const tried = [...new Set(plot.series.flatMap(({ x }) => x))].sort((a, b) => a - b);
  const values = name === 'x' && plot.kind === 'means' && tried.length <= 8 ? tried : scale.type === 'linear' ? undefined : powersIn(scale);
  return { ...common, title: scale.type === 'linear' ? title : [title, 'log scale'].filter(Boolean).join(', '), grid: name === 'y', labelLimit: 0, labelFlush: plot.kind === 'series' && name === 'x',
    tickCount: values?.length ?? (name === 'x' ? Math.ceil(width / 110) : 5), ...(values && { values }), ...(scale.isWhole && !values && { tickMinStep: 1 }), encode: labelsOf(scale) };
}

function pointsOf(plot: Plot) {
  const named = (axis: Axis, value: number) => `${axis.title} ${axis.categories?.[value] ?? exactly(value)}`;
  return plot.series.flatMap(({ name, x, y, z }, line) => x.map((along, at) => {
    const [value = null, extra = null] = [y[at], z?.[at]];
    const ends = plot.kind === 'heat' || value === null || !extra ? {} : { low: drawable(value - extra), high: drawable(value + extra) };
    const words = [name, named(plot.x, along), value !== null && named(plot.y, value), plot.kind === 'heat' && (extra === null ? 'no value' : exactly(extra))];
    return { line, x: along, y: value === null ? null : drawable(value), z: extra, ...ends, tip: words.filter(Boolean).join(', '),
      isDot: value !== null && (plot.kind !== 'series' || ((y[at - 1] ?? null) === null && (y[at + 1] ?? null) === null)) };
  }));
}

function marksOf(plot: Plot): Mark[] {
  const at = (scale: string, field = scale) => ({ scale, field });
  const tooltip = { field: 'tip' };
  if (plot.kind === 'heat') {
    return [{ type: 'rect', from: { data: 'cells' }, encode: { update: { x: at('x'), y: at('y'), width: { scale: 'x', band: 1, offset: 0.5 }, height: { scale: 'y', band: 1, offset: 0.5 }, fill: at('z'), tooltip } } }];
  }
  const color = at('color', 'line');
  // Lines with intervals stand a few pixels apart, so that no interval hides another.
  const apart = plot.series.some(({ z }) => z?.some(Boolean)) ? Math.min(5, 18 / plot.series.length) : 0;
  const x = { ...at('x'), offset: { signal: `${apart} * (datum.line - ${(plot.series.length - 1) / 2})` } };
  const hasManyMarks = (plot.marks ?? []).length > 12;
  const lines: Mark = { type: 'group', from: { facet: { name: 'line', data: 'points', groupby: 'line' } }, marks: [
    { type: 'line', name: 'lines', from: { data: 'line' }, encode: { update: { x, y: at('y'), defined: { signal: 'datum.y != null' }, stroke: color,
      strokeDash: at('dash', 'line'), strokeWidth: { value: 1.8 }, strokeJoin: { value: 'round' } } } }] };
  return [
    { type: 'rule', name: 'marks', from: { data: 'changes' }, encode: { update: { x: at('x', 'data'), y: { value: 0 }, y2: { signal: hasManyMarks ? '-7' : 'height' }, stroke: { value: '#8a93a0' }, strokeDash: { value: hasManyMarks ? [] : [4, 4] } } } },
    ...(plot.kind === 'scatter' || plot.x.categories ? [] : [lines]),
    { type: 'rule', name: 'bars', from: { data: 'intervals' }, encode: { update: { x, y: at('y', 'low'), y2: at('y', 'high'), stroke: color, strokeWidth: { value: 1.5 } } } },
    { type: 'symbol', name: 'symbols', from: { data: 'dots' }, encode: { update: { x, y: at('y'), fill: color, shape: at('shape', 'line'), tooltip,
      size: { value: plot.kind === 'scatter' ? 30 : 50 }, fillOpacity: { value: plot.kind === 'scatter' ? 0.7 : 1 } } } },
    { type: 'rule', name: 'pointer', encode: { update: { x: { signal: 'now == null ? 0 : scale("x", now)' }, y: { value: 0 }, y2: { signal: 'height' },
      stroke: { value: '#d55e00' }, strokeOpacity: { signal: 'now == null ? 0 : 1' } } } },
  ];
}

function legendsOf(plot: Plot, scales: Scales, width: number): Legend[] {
  const common = { orient: 'bottom', labelLimit: 0 } as const;
  if (plot.kind === 'heat') return [{ ...common, fill: 'z', direction: 'horizontal', gradientLength: Math.min(260, width - 120), tickCount: 3, encode: labelsOf(scales.z) }];
  if (plot.series.length < 2) return [];
  const columns = Math.max(1, Math.floor((width - 70) / (Math.max(...plot.series.map(({ name }) => name.length)) * 7 + 60)));
  const symbol = plot.x.categories ? { fill: 'color', shape: 'shape' } : { stroke: 'color', strokeDash: 'dash', symbolType: 'stroke', symbolSize: 1100, clipHeight: 14 };
  return [{ ...common, ...symbol, columns, direction: 'horizontal', encode: { labels: { update: { text: { signal: 'names[datum.value]' } } } } }];
}

export function specOf(plot: Plot, scales: Scales, width: number, height: number): Spec {
  const points = pointsOf(plot);
  const byLine = (name: string, range: unknown[]) => ({ name, type: 'ordinal', domain: plot.series.map((_, at) => at), range }) as VegaScale;
  return {
    width, height, padding: 4, autosize: { type: 'fit-x', contains: 'padding' },
    signals: [{ name: 'now', value: null }, { name: 'names', value: plot.series.map(({ name }) => name) },
      { name: 'xNames', value: plot.x.categories ?? [] }, { name: 'yNames', value: plot.y.categories ?? [] }],
    data: [{ name: 'points', values: points }, { name: 'changes', values: plot.marks ?? [] },
      ...Object.entries({ dots: 'datum.isDot', intervals: 'datum.low != null', cells: 'datum.z != null' })
        .map(([name, expr]) => ({ name, source: 'points', transform: [{ type: 'filter' as const, expr }] }))],
    scales: [positions('x', plot, scales.x), positions('y', plot, scales.y), numeric('z', scales.z, { nice: true, range: { scheme: 'viridis' } }),
      byLine('color', COLORS), byLine('dash', DASHES), byLine('shape', SHAPES)],
    axes: [guide('x', plot, scales.x, width), guide('y', plot, scales.y, width)],
    legends: legendsOf(plot, scales, width),
    marks: marksOf(plot),
  };
}
