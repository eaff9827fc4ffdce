/*! Plots are drawn by Vega, copyright the University of Washington Interactive Data Lab, and by D3,
    copyright Mike Bostock. Both are under the BSD 3-Clause licence or the ISC licence. */

import { transforms } from 'vega-dataflow';
import * as encode from 'vega-encode';
import { expressionFunction } from 'vega-functions';
import { expressionInterpreter } from 'vega-interpreter';
import { parse } from 'vega-parser';
import * as basic from 'vega-transforms';
import { View } from 'vega-view';
import * as layout from 'vega-view-transforms';

import { labelOn } from './scales';
import { specOf } from './spec';
import type { Scales } from './spec';
import type { Plot } from './types';

Object.assign(transforms, basic, layout, encode);
expressionFunction('labelOn', labelOn);

const text = { labelFontSize: 12, titleFontSize: 12, titleFontWeight: 'normal', labelColor: 'currentColor', titleColor: 'currentColor' };
const config = { aria: false, axis: { ...text, domainColor: '#8a93a0', tickColor: '#8a93a0', gridColor: '#8a93a0', gridOpacity: 0.3 }, legend: text };

export interface Drawing {
  /** Shows a line at a tick. */
  point(tick: number | null): void;
  /** Returns the tick under the mouse. */
  tickAt(event: { clientX: number }): number;
  remove(): void;
}

/** Draws a plot as SVG, again whenever the element's width changes. */
export function draw(element: HTMLElement, plot: Plot, scales: Scales, height = 200): Drawing {
  let view: View | undefined;
  let width = 0;
  let cursor: number | null = null;
  const redraw = () => {
    if (element.clientWidth === width || element.clientWidth === 0) return;
    width = element.clientWidth;
    view?.finalize();
    // The interpreter spares the page's security policy from allowing eval.
    const runtime = parse(specOf(plot, scales, width, height), config, { ast: true });
    view = new View(runtime, { renderer: 'svg', container: element, expr: expressionInterpreter }).signal('now', cursor).run();
    element.querySelector('svg')?.setAttribute('aria-hidden', 'true');
    element.setAttribute('role', 'img');
    element.setAttribute('aria-label', `A plot of ${plot.title || plot.y.title} against ${plot.x.title}`);
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(() => element.isConnected && width >= 0 && redraw()));
  observer.observe(element);
  redraw();
  const [low, high] = scales.x.domain;
  return {
    point(tick) {
      cursor = tick !== null && tick >= low && tick <= high ? tick : null;
      view?.signal('now', cursor).run();
    },
    tickAt: ({ clientX }) => Math.round(view?.scale('x').invert?.(clientX - element.getBoundingClientRect().left - view.origin()[0] - 4) ?? low),
    remove() {
      observer.disconnect();
      view?.finalize();
      width = -1;
    },
  };
}
