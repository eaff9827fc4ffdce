// Draws a report's plots, and lets the reader choose a tick. All else is there without scripts.

import { draw } from '../plots/draw';
import { exactly } from '../plots/scales';
import { scalesOf } from '../plots/spec';
import type { Plot, Series } from '../plots/types';

import './report.css';

const all = <T extends HTMLElement>(selector: string, within: ParentNode = document) => [...within.querySelectorAll<T>(selector)];

document.documentElement.classList.add('scripted');

const drawings = all('[data-plots]').flatMap((group) => {
  const plots = JSON.parse(group.dataset.plots ?? '') as Plot[];
  const scales = scalesOf(plots);
  return all('.plot', group).map((element, at) => ({ element, drawing: draw(element, plots[at] as Plot, scales[at] as (typeof scales)[0]) }));
});

const choosers = all<HTMLInputElement>('.chooser input');
const readouts = all('[data-values]').map((element) => ({ element, series: JSON.parse(element.dataset.values ?? '') as Series }));

function choose(tick: number, from?: HTMLInputElement) {
  choosers.filter((each) => each !== from).forEach((each) => { each.value = String(tick); });
  drawings.forEach(({ drawing }) => drawing.point(tick));
  for (const { element, series } of readouts) {
    const next = series.x.findIndex((each) => each > tick);
    const at = (next < 0 ? series.x.length : next) - 1;
    const value = series.y[at] ?? null;
    element.textContent = value === null ? 'no value' : exactly(value);
    const label = element.parentElement?.querySelector('.tick');
    // Where the values on both sides differ, the tick itself was not measured.
    if (label) label.textContent = String(next < 0 || at < 0 || series.y[next] === value ? tick : series.x[at]);
  }
}

choosers.forEach((each) => each.addEventListener('input', () => each.value !== '' && each.checkValidity() && choose(each.valueAsNumber, each)));
if (choosers.length > 0) drawings.forEach(({ element, drawing }) => element.addEventListener('click', (event) => choose(drawing.tickAt(event))));

addEventListener('beforeprint', () => all<HTMLDetailsElement>('details.printed').forEach((each) => { each.open = true; }));
