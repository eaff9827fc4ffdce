// Hooks that keep an answer up to date. Each has one request under way at most, and shows its last
// answer until the next comes, so dragging through a run never builds up a queue.

import { useEffect, useRef, useState } from 'react';

import { ask, queryOf } from './api';
import type { Answers, Query } from './api';

export interface Asked<T> { answer?: T; error?: string }

let outdated = 0;

/** Whether every part of the page shows the present place. */
export const isSettled = (): boolean => outdated === 0;

/** Runs `work` whenever `key` changes, after the last one has ended. `show` is false once it is outdated. */
function useWork<T>(key: string, work: (show: (answer: T) => boolean) => Promise<void>): Asked<T> {
  const [asked, set] = useState<Asked<T>>({});
  const last = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    let isShown = false;
    const settle = () => {
      outdated -= isShown ? 0 : 1;
      isShown = true;
      document.body.toggleAttribute('data-busy', outdated !== 0);
    };
    outdated += 1;
    document.body.toggleAttribute('data-busy', true);
    const show = (answer: T) => {
      set({ answer });
      settle();
      return isWanted;
    };
    last.current = last.current.then(() => (isWanted ? work(show) : undefined)).catch((error: Error) => set({ error: error.message })).finally(settle);
    return () => { isWanted = false; };
  }, [key]);
  return asked;
}

/** `version` asks again when it changes. */
export function useAnswer<R extends keyof Answers>(route: R, query: Query, version: unknown = 0): Asked<Answers[R]> {
  return useWork(JSON.stringify([route, queryOf(query), version]), async (show) => { show(await ask(route, query)); });
}

/** Asks until the answer is `done`, and shows it a few times a second meanwhile. */
export function useProgress<R extends 'survey' | 'history'>(route: R, query: Query, version: unknown): Asked<Answers[R]> {
  const key = JSON.stringify([route, queryOf(query), version]);
  const wanted = useRef(key);
  wanted.current = key;
  return useWork(key, async (show) => {
    for (let due = 0; wanted.current === key;) {
      const answer = await ask(route, query);
      if (!answer.done && performance.now() < due) continue;
      if (!show(answer) || answer.done) return;
      due = performance.now() + 500;
    }
  });
}

/** Goes on with a search until it has found a page of items. `more` asks for another page. */
export function useSearch<R extends 'why' | 'rejections'>(route: R, query: Query, version: unknown = 0): Asked<Answers[R] & { isSearching: boolean }> & { more: () => void } {
  const PAGE = 20;
  const subject = JSON.stringify([route, queryOf(query), version]);
  const [wanted, setWanted] = useState({ subject, count: PAGE });
  const count = wanted.subject === subject ? wanted.count : PAGE;
  const sofar = useRef<{ subject: string; found: Answers[R] }>();
  const asked = useWork<Answers[R] & { isSearching: boolean }>(`${count} ${subject}`, async (show) => {
    let found = sofar.current?.subject === subject ? sofar.current.found : undefined;
    for (let isSearching = true; isSearching;) {
      const part = found && !found.next ? { ...found, items: [] } : await ask(route, { ...query, ...found?.next });
      found = { ...part, items: [...found?.items ?? [], ...part.items] };
      sofar.current = { subject, found };
      isSearching = found.next !== undefined && found.items.length < count;
      if (!show({ ...found, isSearching })) return;
    }
  });
  return { ...asked, more: () => setWanted({ subject, count: (asked.answer?.items.length ?? 0) + PAGE }) };
}
