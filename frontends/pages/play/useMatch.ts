// Follows a match, and sends a player's moves.

import { useEffect, useRef, useState } from 'react';
import type { Action, ChatMessage, LiveMatch, LiveStatus, Match, View } from 'takt-client';

import { inPlainWords, sentence } from './server';

/** `clicks` is the count that a browser gives a click: 2 for the second of a double click. */
export type Play = (move: Action, clicks?: number) => void;

export interface Followed {
  view?: View;
  story: { tick: number; sentences: string[] }[];
  chat: ChatMessage[];
  status: LiveStatus;
  /** The latest refusal or failure. It goes when the match moves on. */
  notice: string;
}

const MOST_TICKS_TOLD = 500;
const DOUBLE_TAP = 250;
const DOUBLE_CLICK = 800;

/** Two views with the same key offer the player the same decision. */
function decisionIn(view?: View): string {
  return JSON.stringify([view?.over, view?.legal, view?.display?.labels, view?.display?.table?.caption, view?.to_act.includes(view.you ?? '')]);
}

export function useMatch(match: Match) {
  const [followed, setFollowed] = useState<Followed>({ story: [], chat: [], status: 'connecting', notice: '' });
  const live = useRef<LiveMatch>();
  const sent = useRef({ at: -Infinity, isPending: false, decision: 0 });
  const notify = (notice: string) => setFollowed((old) => ({ ...old, notice }));

  useEffect(() => {
    const stream = match.watch({ display: true, heartbeat: 3000 });
    live.current = stream;
    let decision = '';
    stream.on('view', (view) => {
      sent.current.decision += decision === decisionIn(view) ? 0 : 1;
      const isNew = decision !== decisionIn(view);
      decision = decisionIn(view);
      setFollowed((old) => ({ ...old, view, notice: isNew ? '' : old.notice }));
    });
    stream.on('events', ({ tick, story: sentences = [] }) => sentences.length > 0
      && setFollowed((old) => ({ ...old, story: [...old.story.slice(1 - MOST_TICKS_TOLD), { tick, sentences }] })));
    stream.on('chat', (message) => setFollowed((old) => ({ ...old, chat: [...old.chat, message] })));
    stream.on('status', (status) => {
      sent.current.decision += 1;
      setFollowed((old) => ({ ...old, status }));
    });
    stream.on('error', (error) => notify(inPlainWords(error)));
    return () => stream.close();
  }, [match]);

  // A move names the tick at which it was chosen. If only another player's sealed order or a clock
  // has moved the match on, and the player has seen all of that, the move is sent again.
  async function send(stream: LiveMatch, move: Action, tick: number): Promise<string> {
    const { decision } = sent.current;
    for (let chosenAt = tick; ;) {
      const receipt = await stream.act({ ...move, tick: chosenAt });
      if (receipt.code !== 'stale') return sentence(receipt.reason);
      const now = stream.view?.tick ?? chosenAt;
      if (decision !== sent.current.decision || now === chosenAt) {
        return 'The game had moved on, so that move was not played. Please look again.';
      }
      chosenAt = now;
    }
  }

  const play: Play = (move, clicks = 1) => {
    const since = performance.now() - sent.current.at;
    if (!live.current || !followed.view || sent.current.isPending || since < (clicks > 1 ? DOUBLE_CLICK : DOUBLE_TAP)) return;
    if (followed.view.you === null) return notify('You are watching this match, and have no seat in it.');
    Object.assign(sent.current, { at: performance.now(), isPending: true });
    notify(followed.status === 'live' ? '' : 'Your move will be sent when the connection is back.');
    void send(live.current, move, followed.view.tick).catch(inPlainWords).then((notice) => {
      sent.current.isPending = false;
      notify(notice);
    });
  };

  return { ...followed, play, notify, timeLeft: () => live.current?.timeLeft() ?? null };
}
