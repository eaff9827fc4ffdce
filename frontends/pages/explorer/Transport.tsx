// Moves through time: by tick, by stage, or by playing.

import { useEffect, useRef, useState } from 'react';

import type { Run } from './api';
import { ask } from './api';
import { isSettled, useAnswer } from './asking';
import { count } from './parts';
import { To, useHere } from './place';

interface Props {
  run: Run;
  /** Runs new ticks of a live run. Returns false if that failed. */
  step: (ticks: number) => Promise<boolean>;
}

function Stages() {
  const { at } = useHere();
  const stages = useAnswer('stages', { run: at.run, tick: at.tick }).answer?.stages ?? [];
  return (
    <>
      {stages.map(({ name, step }, stage) => <To key={stage} {...{ stage }} isCurrent={at.stage === stage}>{name}{stages.filter((each) => each.name === name).length > 1 && ` ${step}`}</To>)}
      <To stage={undefined} isCurrent={at.stage === undefined}>whole tick</To>
    </>
  );
}

export function Transport({ run, step }: Props) {
  const { at, go } = useHere();
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(10);
  const [typed, setTyped] = useState<string>();
  const canGoOn = at.tick < run.last || (run.is_live && !run.has_ended && !run.fault);
  const advance = async (ticks: number) => {
    if (at.tick >= run.last) return canGoOn && step(ticks);
    go({ tick: Math.min(at.tick + ticks, run.last) }, true);
    return true;
  };
  const back = () => go({ tick: Math.max(at.tick - 1, run.first) }, true);
  const stagesOf = async (tick: number) => (await ask('stages', { run: at.run, tick })).stages.length;
  // After a tick's last stage comes the whole tick, and then the next tick's first stage.
  const byStage = async (by: 1 | -1) => {
    const stages = await stagesOf(at.tick);
    const stage = (at.stage ?? stages) + by;
    if (stage < 0) back();
    else if (stage <= stages) go({ stage: stage === stages ? undefined : stage }, true);
    else if (await advance(1) && await stagesOf(at.tick + 1) > 0) go({ stage: 0 }, true);
  };

  const latest = useRef({ advance, back, byStage });
  latest.current = { advance, back, byStage };
  useEffect(() => {
    let isOn = isPlaying;
    const play = async () => {
      while (isOn) {
        const due = performance.now() + 1000 / Math.min(speed, 10);
        if (!await latest.current.advance(Math.ceil(speed / 10))) return setPlaying(false);
        do await new Promise((resume) => setTimeout(resume, 15)); while (isOn && (performance.now() < due || !isSettled()));
      }
    };
    void play();
    return () => { isOn = false; };
  }, [isPlaying, speed]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || (event.target as HTMLElement).closest('input, select, textarea, pre')) return;
      const by = ({ ArrowLeft: -1, ArrowRight: 1 } as const)[event.key];
      if (by) void (event.shiftKey ? latest.current.byStage(by) : by > 0 ? latest.current.advance(1) : latest.current.back());
      else if (event.key === ' ' && event.target === document.body) setPlaying((was) => !was);
      else return;
      event.preventDefault();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  const button = (label: string, sign: string, disabled: boolean, onClick: () => unknown, keys = '') => (
    <button aria-label={label} title={label + (keys && ` (${keys})`)} {...{ disabled }} onClick={() => void onClick()}>{sign}</button>
  );
  const isAtStart = at.tick === run.first;
  const goToTyped = () => {
    if (/^\d+$/.test(typed ?? '')) go({ tick: Math.max(run.first, Math.min(Number(typed), run.last)) });
    setTyped(undefined);
  };
  return (
    <nav id="transport" aria-label="Time">
      <div className="buttons">
        {button('First tick', '|‹', isAtStart, () => go({ tick: run.first }))}
        {button('Previous tick', '‹', isAtStart, back, 'left arrow')}
        <button className="primary" disabled={!canGoOn && !isPlaying} onClick={() => setPlaying(!isPlaying)}>{isPlaying ? 'Pause' : 'Play'}</button>
        {button('Next tick', '›', !canGoOn, () => advance(1), 'right arrow')}
        {button('Last tick', '›|', at.tick === run.last, () => go({ tick: run.last }))}
        <select aria-label="Speed" value={speed} onChange={({ target }) => setSpeed(Number(target.value))}>
          {[1, 3, 10, 100, 1000, 10000].map((each) => <option key={each} value={each}>{count(each)} a second</option>)}
        </select>
      </div>
      <label>Tick <input id="tick" inputMode="numeric" value={typed ?? at.tick} onChange={({ target }) => setTyped(target.value.trim())}
        onBlur={goToTyped} onKeyDown={({ key }) => key === 'Enter' && goToTyped()} /> of {count(run.last)}</label>
      <input type="range" aria-label="Tick" min={run.first} max={run.last} value={at.tick} onChange={({ target }) => go({ tick: target.valueAsNumber }, true)} />
      <div id="stages">
        {button('Previous stage', '‹', isAtStart, () => byStage(-1), 'Shift and left arrow')}
        {button('Next stage', '›', !canGoOn && at.stage === undefined, () => byStage(1), 'Shift and right arrow')}
        <span className="quiet">Stage</span>
        {!isPlaying && <Stages />}
      </div>
    </nav>
  );
}
