// The small parts that every view uses.

import { useEffect, useRef } from 'react';
import type { ReactNode } from 'react';

import { draw } from '../plots/draw';
import type { Drawing } from '../plots/draw';
import type { Scales } from '../plots/spec';
import { scalesOf } from '../plots/spec';
import type { Plot } from '../plots/types';
import type { Cell, Changed, Deed, Named, Source } from './api';
import type { Asked } from './asking';
import { To, useHere } from './place';

export const count = (number: number): string => number.toLocaleString('en-US');

export function Answer<T>({ asked: { answer, error }, children }: { asked: Asked<T>; children: (answer: T) => ReactNode }) {
  if (error !== undefined) return <p className="warning" role="alert">{error}</p>;
  return answer === undefined ? <p className="quiet">Loading…</p> : <>{children(answer)}</>;
}

export function Table({ heads, children }: { heads: ReactNode[]; children: ReactNode }) {
  return <div className="scroll"><table><thead><tr>{heads.map((head, at) => <th key={at}>{head}</th>)}</tr></thead><tbody>{children}</tbody></table></div>;
}

export function Pager({ from, shown, total, onPage }: { from: number; shown: number; total: number; onPage: (from: number) => void }) {
  const PAGE = 50;
  return shown === total ? null : (
    <p className="pager">
      <button disabled={from === 0} onClick={() => onPage(Math.max(0, Math.min(from, total) - PAGE))}>Previous</button>
      {shown === 0 ? 'none' : `${count(from + 1)} to ${count(from + shown)}`} of {count(total)}
      <button disabled={from + shown >= total} onClick={() => onPage(from + PAGE)}>Next</button>
    </p>
  );
}

export function SearchBox({ label, hint }: { label: string; hint: string }) {
  const { place, go } = useHere();
  return <input type="search" className="search" aria-label={label} placeholder={hint} value={place.search ?? ''} onChange={({ target }) => go({ search: target.value, from: undefined }, true)} />;
}

export function EntityLink({ entity }: { entity?: Named }) {
  return entity ? <To entity={entity.id} row={undefined} path={undefined}>{entity.label}</To> : null;
}

/** A value leads to its history, and an entity in it to that entity. */
export function ValueCell({ row, path, cell }: { row: string; path: string; cell: Cell }) {
  const { place } = useHere();
  return (
    <>
      {path ? <To className="value" {...{ row, path }} isCurrent={place.row === row && place.path === path}>{cell.text}</To> : cell.text}
      {cell.entity && <> <To entity={cell.entity} className="jump"><span role="img" aria-label={`Go to ${cell.text}`}>→</span></To></>}
    </>
  );
}

export function FromTo({ before, after }: Changed) {
  if (before === undefined) return <><small>created as</small> {after}</>;
  return after === undefined ? <><small>removed, was</small> {before}</> : <>{before} → {after}</>;
}

export function SourceLink({ file, line }: Source) {
  return <To className="source" {...{ file, line }}>{file.replace(/^.*\//, '')}:{line}</To>;
}

export function Rule({ deed: { rule, system, stage, source } }: { deed: Deed }) {
  const origin = system === rule || system === 'submitted' || system === stage ? '' : `, from ${system}`;
  return rule ? <>{rule} {source && <SourceLink {...source} />} <small>{stage === rule ? '' : `in ${stage}`}{origin}</small></> : <small>a constraint</small>;
}

/** A plot over the ticks. It marks the page's tick, and a click goes to another. */
export function TickPlot({ plot, height, isTitled }: { plot: Plot; height: number; isTitled?: boolean }) {
  const { at, go } = useHere();
  const element = useRef<HTMLDivElement>(null);
  const drawing = useRef<Drawing>();
  const text = JSON.stringify(plot);
  useEffect(() => {
    const titled = isTitled ? plot : { ...plot, title: plot.y.title, y: { ...plot.y, title: '' } };
    const drawn = draw(element.current as HTMLElement, titled, scalesOf([plot])[0] as Scales, height);
    drawing.current = drawn;
    return () => drawn.remove();
  }, [text]);
  useEffect(() => drawing.current?.point(at.tick), [text, at.tick]);
  return <div className="plot" ref={element} style={{ minHeight: height + 45 }} onClick={(event) => go({ tick: drawing.current?.tickAt(event) })} />;
}

/** Returns about `length` ticks around `tick`. They stay the same while it moves a little. */
export function ticksNear(tick: number, length: number): { from: number; to: number } {
  const from = Math.max(0, (Math.floor(tick / (length / 4)) - 3) * (length / 4));
  return { from, to: from + length };
}
