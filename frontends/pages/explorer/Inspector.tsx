// The entity, the value and the source line that have been chosen.

import { useState } from 'react';
import type { ReactNode } from 'react';

import type { Run } from './api';
import { useAnswer, useProgress, useSearch } from './asking';
import { Answer, count, EntityLink, FromTo, Rule, TickPlot, ticksNear, ValueCell } from './parts';
import { To, useHere } from './place';
import type { Place } from './place';

function Panel({ id, title, closes, children }: { id: string; title: ReactNode; closes: Place; children: ReactNode }) {
  return <section className="panel" id={id}><To className="close" {...closes}><span role="img" aria-label="Close">×</span></To><h2>{title}</h2>{children}</section>;
}

function EntityPanel({ entity }: { entity: string }) {
  const asked = useAnswer('entity', { ...useHere().at, entity });
  return (
    <Panel id="entity" title={<>{asked.answer?.name} <small>{entity}</small></>} closes={{ entity: undefined }}>
      <Answer {...{ asked }}>{({ is_alive, components }) => (is_alive ? components.map(({ type, cells }) => (
        <div key={type}>
          <h3><To row={entity} path={type}>{type}</To></h3>
          <dl>{cells.map((cell) => <div key={cell.name}><dt>{cell.name}</dt><dd><ValueCell row={entity} path={cell.path} {...{ cell }} /></dd></div>)}</dl>
        </div>
      )) : <p className="quiet">It does not exist at this tick.</p>)}</Answer>
    </Panel>
  );
}

function History({ run, row, path }: { run: Run; row: string; path: string }) {
  const NEAR = 1000;
  const { at } = useHere();
  const [isWhole, setWhole] = useState(false);
  const range = isWhole ? {} : ticksNear(at.tick, NEAR);
  const [tick] = useState(at.tick);
  const { answer } = useProgress('history', { run: at.run, tick, row, path, ...range }, run.last);
  return (
    <>
      {answer?.has_values && <TickPlot plot={answer.plot} height={120} />}
      {run.last - run.first > NEAR && <label><input type="checkbox" checked={isWhole} onChange={() => setWhole(!isWhole)} /> The whole run{answer?.done === false && ' (running…)'}</label>}
    </>
  );
}

function ValuePanel({ run, row, path }: { run: Run; row: string; path: string }) {
  const { at } = useHere();
  const asked = useSearch('why', { ...at, row, path });
  const of = asked.answer?.entity ? <EntityLink entity={asked.answer.entity} /> : row !== 'resource' && <code>{row}</code>;
  return (
    <Panel id="value" title={<>{path}{of && <> of {of}</>}</>} closes={{ row: undefined, path: undefined }}>
      <Answer {...{ asked }}>{({ value, items, next, reached, isSearching }) => (
        <>
          <p className="now">{value === undefined ? <span className="quiet">It does not exist at this tick.</span> : <code>{value}</code>}</p>
          <History {...{ run, row, path }} />
          <h3>Why</h3>
          <ol id="why">
            {items.map((write, index) => (
              <li key={index}>
                <To tick={write.tick}>tick {write.tick}</To> <code><FromTo {...write} /></code>
                <div><Rule deed={write} /></div>
                {(write.cause ?? write.actor) && <div>{write.actor && <><small>actor</small> <EntityLink entity={write.actor} /> </>}<small>{write.cause_kind}</small> <code>{write.cause}</code></div>}
              </li>
            ))}
          </ol>
          {!next ? <p className="quiet">{items.length === 0 ? 'Nothing has changed it' : 'Nothing else changed it'} since the run's start, at tick {run.first}.</p>
            : isSearching ? <p className="quiet">Searching back from tick {count(reached)}…</p> : <button onClick={asked.more}>Earlier writes</button>}
        </>
      )}</Answer>
    </Panel>
  );
}

function SourcePanel({ file, line }: { file: string; line: number }) {
  const { at } = useHere();
  const asked = useAnswer('source', { run: at.run, tick: at.tick, file, line });
  return (
    <Panel id="source" title={<>{file.replace(/^.*\//, '')}:{line}</>} closes={{ file: undefined, line: undefined }}>
      {file.includes('/') && <small>{file}</small>}
      <Answer {...{ asked }}>{({ first, lines }) => (
        <pre tabIndex={0}>{lines.map((text, index) => <div key={index} className={first + index === line ? 'marked' : ''}><span>{first + index}</span>{text}</div>)}</pre>
      )}</Answer>
    </Panel>
  );
}

export function Inspector({ run }: { run: Run }) {
  const { place: { entity, row, path, file, line }, at } = useHere();
  return (
    <>
      {file !== undefined && <SourcePanel key={`${file}:${line ?? 1}`} {...{ file }} line={line ?? 1} />}
      {path !== undefined && <ValuePanel key={[at.run, row, path].join()} {...{ run, path }} row={row ?? ''} />}
      {entity !== undefined && <EntityPanel {...{ entity }} />}
      {(entity ?? path ?? file) === undefined && <p className="quiet">Click an entity to see its rows, a value to see why it is what it is, or a rule's line to read it.</p>}
    </>
  );
}
