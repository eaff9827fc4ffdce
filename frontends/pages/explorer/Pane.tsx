// One run's side of the page, with the view that the tab names.

import { useEffect } from 'react';
import type { Action } from 'takt-client';

import type { Answers, Run } from './api';
import { useAnswer, useProgress } from './asking';
import { Parting } from './Comparison';
import { GameView } from './GameView';
import { MapView } from './MapView';
import { Answer } from './parts';
import { To, useHere } from './place';
import { Metrics, Rejections } from './RunViews';
import { ScheduleView } from './ScheduleView';
import { TickView } from './TickView';
import { WorldView } from './WorldView';

interface Props {
  run: Run;
  tab: string;
  submit: (actor: string, action: Action) => void;
  /** Is called when the survey finds a fault. */
  onFault: () => void;
}

export function tabsFor(state: Answers['state'] | undefined): string[] {
  return [...(state?.is_game ? ['game'] : []), ...(state?.maps.length ? ['map'] : []), 'tick', 'world', 'metrics', 'rejections', 'schedule'];
}

export function Pane({ run, tab, submit, onFault }: Props) {
  const { at, place } = useHere();
  const state = useAnswer('state', at);
  const survey = useProgress('survey', { run: at.run }, run.last);
  useEffect(onFault, [survey.answer?.fault, state.error]);
  const surveyed = (view: (answer: Answers['survey']) => JSX.Element) => <Answer asked={survey}>{view}</Answer>;
  return (
    <section className="pane" aria-label={run.name}>
      {place.other !== undefined && <h2>{run.name} {at.tick !== place.tick && <small>at its tick {at.tick}</small>}</h2>}
      {run.fault && (
        <div className="warning fault" role="alert">
          <p>{run.fault} <To tick={run.last}>Go to tick {run.last}</To></p>
          {run.divergence && place.other === undefined && <Parting divergence={run.divergence} sides={[['recorded', at.run], ['now', at.run]]} />}
        </div>
      )}
      <Answer asked={state}>{(answer) => (
        <>
          <dl className="figures">
            {answer.metrics.map(({ name, unit, text }) => <div key={name}><dt>{name}</dt><dd>{/^-?\d+\.\d{7,}$/.test(text) ? Number(Number(text).toPrecision(Math.max(7, text.indexOf('.') + 2))) : text} <small>{unit}</small></dd></div>)}
            <div><dt>hash</dt><dd><small>{answer.hash}</small></dd></div>
          </dl>
          {tab === 'tick' && <TickView />}
          {tab === 'world' && <WorldView state={answer} />}
          {tab === 'game' && <GameView {...{ submit }} />}
          {tab === 'map' && <div className="watching"><div><MapView maps={answer.maps} /></div>{surveyed((all) => <Metrics {...{ run }} survey={all} isSmall />)}</div>}
          {tab === 'metrics' && surveyed((all) => <Metrics {...{ run }} survey={all} />)}
          {tab === 'rejections' && surveyed((all) => <Rejections {...{ run }} survey={all} />)}
          {tab === 'schedule' && surveyed((all) => <ScheduleView survey={all} />)}
        </>
      )}</Answer>
    </section>
  );
}
