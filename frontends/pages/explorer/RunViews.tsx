// The views of a whole run: its metrics and its rejections.

import { useState } from 'react';

import type { Answers, Run } from './api';
import { useAnswer, useSearch } from './asking';
import { Answer, count, SearchBox, Table, TickPlot, ticksNear } from './parts';
import { To, useHere } from './place';
import { Refusal } from './TickView';

type Survey = Answers['survey'];

export function Progress({ survey }: { survey: Survey }) {
  return survey.done ? null : <p className="quiet" role="status">This covers the run up to tick {count(survey.reached)}, and is still going on.</p>;
}

export function Metrics({ run, survey, isSmall }: { run: Run; survey: Survey; isSmall?: boolean }) {
  const NEAR = 200;
  const { at } = useHere();
  const [isNear, setNear] = useState(false);
  const asked = useAnswer('survey', { run: at.run, plots: true, ...(isNear && ticksNear(at.tick, NEAR)) }, survey.reached);
  return (
    <Answer {...{ asked }}>{({ metrics }) => (
      <>
        {!isSmall && metrics.length === 0 && <p className="quiet">The model has no metrics.</p>}
        {!isSmall && run.last - run.first > NEAR && <label><input type="checkbox" checked={isNear} onChange={() => setNear(!isNear)} /> Only the ticks near this one</label>}
        <div className={`plots ${isSmall ? 'small' : ''}`}>
          {metrics.filter(({ plot }) => plot.series.some(({ y }) => y.some((value) => value !== null))).map(({ meaning, plot }) => (
            <figure key={plot.y.title}><figcaption>{plot.y.title} {!isSmall && <small>{meaning}</small>}</figcaption><TickPlot {...{ plot }} isTitled={!isSmall} height={isSmall ? 90 : 180} /></figure>
          ))}
        </div>
        <Progress {...{ survey }} />
      </>
    )}</Answer>
  );
}

export function Rejections({ run, survey }: { run: Run; survey: Survey }) {
  const { at, place } = useHere();
  const asked = useSearch('rejections', { run: at.run, search: place.search, from: place.from }, run.last);
  const sets = survey.accepted + survey.rejected;
  return (
    <>
      <p>Of {count(sets)} sets, {count(survey.accepted)} were accepted and {count(survey.rejected)} rejected.</p>
      <Progress {...{ survey }} />
      {survey.failures > 0 && <p className="warning">Failures: {count(survey.failures)}. The first was in {survey.first_failure}</p>}
      {survey.reasons.length > 0 && (
        <Table heads={['reason', 'sets', 'share of all', 'first at', 'rule']}>
          {survey.reasons.map(({ reason, count: rejected, first_tick, rule }) => (
            <tr key={reason}>
              <td><To search={reason.replace(/#N/g, '#')} from={first_tick}>{reason}</To></td><td>{count(rejected)}</td>
              <td>{Number((100 * rejected / sets).toPrecision(3))}%</td><td><To tick={first_tick} tab="tick" search={undefined}>tick {first_tick}</To></td><td>{rule}</td>
            </tr>
          ))}
        </Table>
      )}
      <SearchBox label="Search rejections" hint="Search the whole run: a reason, a name, a rule, an action" />
      <Answer {...{ asked }}>{({ items, next, reached, isSearching }) => (
        <section className="found">
          {items.length > 0 && (
            <Table heads={['tick', 'made for', 'actor', 'reason', 'rule']}>
              {items.map((deed, index) => <tr key={index}><td><To tick={deed.tick} tab="tick" search={undefined} from={undefined}>{deed.tick}</To></td><Refusal {...{ deed }} /></tr>)}
            </Table>
          )}
          {!next ? <p className="quiet">{items.length === 0 ? 'No rejection matches.' : 'There are no more.'}</p>
            : isSearching ? <p className="quiet">Searching, now at tick {count(reached)}…</p> : <button onClick={asked.more}>Later rejections</button>}
        </section>
      )}</Answer>
    </>
  );
}
