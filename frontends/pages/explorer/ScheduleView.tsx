// The schedule as a graph. Stages run from top to bottom, and so do the systems in each. Arcs on
// the left are orderings, and arcs on the right are conflicts.

import type { Answers, Conflict } from './api';
import { useAnswer } from './asking';
import { Answer, SourceLink, Table } from './parts';
import { useHere } from './place';
import { Progress } from './RunViews';

type Stage = Answers['schedule']['stages'][number];
type Times = Record<string, number | undefined>;

const ROW = 44;
const SIDE = 72;

function duration(nanoseconds: number): string {
  const [size, unit] = nanoseconds >= 1e6 ? [1e6, 'ms'] : nanoseconds >= 1e3 ? [1e3, 'µs'] : [1, 'ns'];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

function Arcs({ stage, pairs, side }: { stage: Stage; pairs: [string, string, string][]; side: 'left' | 'right' }) {
  const rowOf = (name: string) => stage.systems.findIndex((system) => system.name === name);
  const [start, sign] = side === 'left' ? [SIDE, -1] : [0, 1];
  return (
    <svg className={side} width={SIDE} height={stage.systems.length * ROW} aria-hidden="true">
      {pairs.filter(([first, second]) => rowOf(first) >= 0 && rowOf(second) >= 0).map(([first, second, title], at) => {
        const [from, to] = [(rowOf(first) + 0.62) * ROW, (rowOf(second) + 0.38) * ROW];
        const bend = start + sign * Math.min(SIDE * 1.3, 14 + 16 * Math.abs(rowOf(second) - rowOf(first)));
        return (
          <g key={at}>
            <title>{title}</title>
            <path d={`M${start} ${from} C${bend} ${from} ${bend} ${to} ${start} ${to}`} />
            {side === 'left' && <path className="head" d={`M${start} ${to} l-8 -5 v9 z`} />}
          </g>
        );
      })}
    </svg>
  );
}

function StageGraph({ stage, conflicts, times, whole }: { stage: Stage; conflicts: Conflict[]; times: Times; whole: number }) {
  const phases = Object.entries(times).filter(([name]) => name !== '' && !stage.systems.some((system) => system.name === name));
  return (
    <section className="stage">
      <h2>{stage.name} <small>{stage.fixed_loop && 'once for each fixed step'}</small> {times[''] !== undefined && <span className="time">{duration(times[''])}</span>}</h2>
      <div className="graph">
        <Arcs {...{ stage }} side="left" pairs={stage.systems.flatMap(({ name, after }) => after.map((first): [string, string, string] => [first, name, `${name} runs after ${first}`]))} />
        <ol>
          {stage.systems.map((system) => {
            const time = times[system.name];
            return (
              <li key={system.name} style={{ height: ROW - 6, backgroundSize: `${100 * (time ?? 0) / whole}% 100%` }}>
                <b>{system.name}</b> <small>{system.kind}</small> {system.line > 0 && <SourceLink file={system.file} line={system.line} />}
                {time !== undefined && <span className="time">{duration(time)}</span>}
              </li>
            );
          })}
        </ol>
        <Arcs {...{ stage }} side="right" pairs={conflicts.map(({ first, second, kind, key }) => [first, second, `${kind}: ${key}`])} />
      </div>
      <small>{phases.map(([name, time]) => `${name} ${duration(time ?? 0)}`).join(' · ') || (stage.systems.length === 0 && 'No systems')}</small>
    </section>
  );
}

export function ScheduleView({ survey }: { survey: Answers['survey'] }) {
  const { at } = useHere();
  const asked = useAnswer('schedule', { run: at.run, tick: at.tick });
  const whole = Object.values(survey.times).reduce((sum, stage) => sum + (stage?.[''] ?? 0), 0) || 1;
  return (
    <Answer {...{ asked }}>{({ stages, conflicts, undeclared, actions }) => (
      <>
        <p className="quiet">Times are the mean for one tick, on this machine. An arrow is an ordering, and a dashed arc is a conflict.</p>
        <Progress {...{ survey }} />
        {stages.map((stage) => <StageGraph key={stage.name} {...{ stage, whole }} conflicts={conflicts.filter((each) => each.stage === stage.name)} times={survey.times[stage.name] ?? {}} />)}
        {actions.length > 0 && <p>Actions, which run in the first stage: {actions.join(', ')}</p>}
        <h2>Conflicts <small>{conflicts.length}</small></h2>
        {undeclared.map(({ message }) => <p key={message}>{message}</p>)}
        {conflicts.length > 0 && (
          <Table heads={['systems', 'type', 'what it means']}>
            {conflicts.map((each, index) => <tr key={index}><td>{each.first}, {each.second}</td><td>{each.key} <small>{each.kind}</small></td><td>{each.meaning} <small>{each.mend}</small></td></tr>)}
          </Table>
        )}
      </>
    )}</Answer>
  );
}
