// The explorer: a header, the transport, one run or two side by side, and the inspector.

import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';

import { spaced } from '../play/words';
import { ask, post } from './api';
import type { Answers, Run } from './api';
import { useAnswer } from './asking';
import { Comparison, DifferencesView } from './Comparison';
import { Controls } from './Controls';
import type { Changes } from './Controls';
import { Inspector } from './Inspector';
import { Pane, tabsFor } from './Pane';
import { HereContext, To, useAddress, useHere } from './place';
import type { Go, Place } from './place';
import { Transport } from './Transport';

import './explorer.css';

type Session = Answers['session'];

const clamped = (run: Run, tick = run.first) => Math.max(run.first, Math.min(tick, run.last));

/** Shows `children` for one run, at the page's tick or as near to it as the run gets. */
function Side({ runs, run, children }: { runs: Run[]; run: number; children: ReactNode }) {
  const here = useHere();
  const tick = clamped(runs[run] as Run, here.place.tick);
  const at = { run, tick, stage: tick === here.place.tick && (run === here.at.run) ? here.place.stage : undefined };
  return <HereContext.Provider value={{ ...here, at }}>{children}</HereContext.Provider>;
}

function Header({ session: { model, summary, runs } }: { session: Session }) {
  const { at, place, go } = useHere();
  const options = (except?: number) => runs.map(({ name }, run) => run !== except && <option key={run} value={run}>{name}</option>);
  return (
    <header>
      <h1>{model} <small>{summary}</small></h1>
      {runs.length === 1 ? <span>{runs[0]?.name}</span> : (
        <>
          <select aria-label="Run" value={at.run} onChange={({ target }) => go({ run: Number(target.value), other: undefined, side: undefined })}>{options()}</select>
          <select aria-label="Compare with" value={place.other ?? ''} onChange={({ target }) => go({ other: target.value ? Number(target.value) : undefined, side: undefined })}>
            <option value="">Compare with…</option>{options(at.run)}
          </select>
        </>
      )}
      {runs[at.run]?.is_live && <a href={`api/replay?run=${at.run}`} download={`${model}.takt`}>Save as a replay</a>}
    </header>
  );
}

function Explorer({ session, refresh }: { session: Session; refresh: () => Promise<void> }) {
  const { at, place, go } = useHere();
  const { runs } = session;
  const run = runs[at.run] as Run;
  const [problem, setProblem] = useState('');
  const [submitted, setSubmitted] = useState<Place>();
  const [showsControls, setShowsControls] = useState(run.is_live);
  const state = useAnswer('state', at);
  const tabs = [...tabsFor(state.answer), ...(place.other === undefined ? [] : ['differences'])];
  const tab = tabs.includes(place.tab ?? '') ? place.tab as string : (place.other !== undefined ? 'tick' : tabs[0] as string);

  const fail = (error: Error) => setProblem(error.message);
  /** Does something to the session, and goes to where that leads. */
  const act = async (work: () => Promise<Place>) => {
    const next = await work().catch((error: Error) => fail(error));
    await refresh();
    if (next) go({ ...next, ...(next.run !== at.run && { other: undefined, side: undefined }) }, next.run === at.run);
    if (next) setProblem('');
    return Boolean(next);
  };
  const head = async () => (run.is_live && at.tick === run.last ? { run: at.run } : { run: (await post('branch', at)).run });
  const changes: Changes = {
    fail,
    branch: () => void act(() => post('branch', at)),
    restart: (body) => void act(() => post('restart', {}, body)),
    queue: (body) => void act(async () => post('queue', await head(), body)),
    submit: (actor, action) => void act(async () => {
      const next = await post('step', await post('queue', await head(), { actor, ...action }));
      setSubmitted(next);
      return next;
    }),
  };
  const sides = place.other === undefined ? [at.run] : [at.run, place.other];
  const inspected = sides.includes(place.side ?? -1) ? place.side as number : at.run;
  return (
    <>
      <Header {...{ session }} />
      <Transport {...{ run }} step={(ticks) => act(() => post('step', { run: at.run, ticks }))} />
      {problem && <p id="problem" className="warning" role="alert">{problem} <button onClick={() => setProblem('')}>Dismiss</button></p>}
      {session.notice && <p id="notice" className={session.is_bad_notice ? 'warning' : 'quiet'} role="status">{session.notice}</p>}
      <div id="body" className={sides.length > 1 && !showsControls && (place.entity ?? place.path ?? place.file) === undefined ? 'wide' : ''}>
        <main>
          {place.other !== undefined && <Comparison {...{ runs }} other={place.other} />}
          <nav id="tabs" aria-label="Views">{tabs.map((name) => <To key={name} tab={name} search={undefined} from={undefined} isCurrent={name === tab}>{spaced(name)}</To>)}</nav>
          {place.other !== undefined && tab === 'differences' ? <DifferencesView {...{ runs }} other={place.other} /> : (
            <div id="panes">
              {(state.answer ?? state.error) && sides.map((side) => (
                <Side key={side} {...{ runs }} run={side}><Pane run={runs[side] as Run} {...{ tab }} submit={changes.submit} onFault={() => void refresh()} /></Side>
              ))}
            </div>
          )}
        </main>
        <aside aria-label="Inspector">
          {sides.length > 1 && <nav className="chips" aria-label="Inspected run">{sides.map((side) => <To key={side} {...{ side }} isCurrent={side === inspected}>{runs[side]?.name}</To>)}</nav>}
          <Side {...{ runs }} run={inspected}><Inspector run={runs[inspected] as Run} /></Side>
          <details className="panel" open={showsControls} onToggle={({ currentTarget }) => setShowsControls(currentTarget.open)}>
            <summary>Change the run</summary>
            {showsControls && <Controls {...{ run, changes }} version={[run.queued, session.notice]} showsReceipt={tab !== 'tick' && submitted?.run === at.run && submitted.tick === at.tick} />}
          </details>
        </aside>
      </div>
    </>
  );
}

/** With no tick in the address, two replays open where they first differ, and one after its first tick. */
async function openingPlace({ compares, runs: [run] }: Session): Promise<Place> {
  const { divergence } = compares ? await ask('divergence', { run: 0, other: 1 }).catch(() => ({ divergence: undefined })) : { divergence: undefined };
  return { tick: divergence?.tick ?? (run?.is_live ? run.last : (run?.first ?? 0) + 1), ...(compares && { other: 1 }) };
}

function useSession(place: Place, go: Go): [Session | undefined, string, () => Promise<void>] {
  const [session, setSession] = useState<Session>();
  const [error, setError] = useState('');
  const refresh = () => ask('session', {}).then((next) => {
    setSession((old) => (JSON.stringify(old) === JSON.stringify(next) ? old : next));
    setError('');
  }, (failure: Error) => setError(failure.message));
  // A script can be reloaded, and another window can run the model, at any time.
  useEffect(() => {
    void refresh();
    const timer = setInterval(() => void refresh(), 1000);
    return () => clearInterval(timer);
  }, []);
  const isOpening = session !== undefined && place.tick === undefined;
  useEffect(() => { if (isOpening) void openingPlace(session).then((opening) => go(opening, true)); }, [isOpening]);
  return [session, error, refresh];
}

function Page() {
  const [given, go] = useAddress();
  const [session, error, refresh] = useSession(given, go);
  const exists = (run?: number) => (session?.runs[run ?? -1] ? run : undefined);
  const number = exists(given.run) ?? 0;
  const run = session?.runs[number];
  const tick = run ? clamped(run, given.tick) : 0;
  const place = { ...given, tick, other: given.other === number ? undefined : exists(given.other) };
  useEffect(() => { document.title = `${session?.model ?? 'Takt'}, tick ${tick}`; }, [session?.model, tick]);
  return (
    <HereContext.Provider value={{ place, go, at: { run: number, tick, stage: tick === given.tick ? given.stage : undefined } }}>
      {error && <p className="warning" role="alert">{error}</p>}
      {session && given.tick !== undefined && <Explorer {...{ session, refresh }} />}
    </HereContext.Provider>
  );
}

createRoot(document.getElementById('page') as HTMLElement).render(<Page />);
