// The place that the page shows. All of it is in the address, so a place can be shared.

import { createContext, useContext, useEffect, useState } from 'react';
import type { ReactNode } from 'react';

import { queryOf } from './api';

const NUMBERS = ['run', 'other', 'side', 'tick', 'stage', 'line', 'from'] as const;
const TEXTS = ['tab', 'type', 'search', 'sort', 'entity', 'row', 'path', 'file', 'map', 'layer', 'color', 'window', 'as'] as const;

/** `side` is the run that the inspector shows, if two are side by side. */
export type Place = Partial<Record<(typeof NUMBERS)[number], number> & Record<(typeof TEXTS)[number], string>>;

/** A step that `isPassing`, as in playing or typing, does not add to the browser's history. */
export type Go = (change: Place, isPassing?: boolean) => void;

function placeInAddress(): Place {
  const given = new URLSearchParams(location.hash.slice(1));
  const numbers = NUMBERS.filter((name) => /^\d{1,15}$/.test(given.get(name) ?? '')).map((name) => [name, Number(given.get(name))]);
  return Object.fromEntries([...numbers, ...TEXTS.filter((name) => given.has(name)).map((name) => [name, given.get(name)])]) as Place;
}

/** A stage belongs to its tick. */
const moved = (place: Place, change: Place): Place => ({ ...place, ...('tick' in change && { stage: undefined }), ...change });

export function useAddress(): [Place, Go] {
  const [{ place, isPassing }, set] = useState({ place: placeInAddress(), isPassing: true });
  useEffect(() => {
    const follow = () => set({ place: placeInAddress(), isPassing: true });
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    const write = () => history[isPassing ? 'replaceState' : 'pushState'](null, '', `#${queryOf(place)}`);
    // Browsers limit how often the address may change.
    const timer = isPassing ? setTimeout(write, 60) : void write();
    return () => clearTimeout(timer);
  }, [place, isPassing]);
  return [place, (change, passes = false) => set((old) => ({ place: moved(old.place, change), isPassing: passes }))];
}

export interface Here {
  place: Place;
  go: Go;
  /** The run, tick and stage that this part of the page shows. */
  at: { run: number; tick: number; stage?: number };
}

export const HereContext = createContext<Here>({ place: {}, go: () => undefined, at: { run: 0, tick: 0 } });
export const useHere = (): Here => useContext(HereContext);

/** A link to a place that differs from this one by `change`. */
export function To({ children, className, isCurrent, ...change }: Place & { children: ReactNode; className?: string; isCurrent?: boolean }) {
  const { place, go, at } = useHere();
  const whole = { ...change, ...(place.other !== undefined && ('row' in change || 'entity' in change || 'file' in change) && { side: change.side ?? at.run }) };
  return (
    <a href={`#${queryOf(moved(place, whole))}`} className={className} aria-current={isCurrent || undefined} onClick={(event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(whole);
    }}>{children}</a>
  );
}
