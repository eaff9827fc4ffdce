// What happened in one tick, or in one of its stages.

import { useState } from 'react';
import type { ReactNode } from 'react';

import type { Answers, Change, Deed, Listed } from './api';
import { useAnswer } from './asking';
import { Answer, count, EntityLink, FromTo, Pager, Rule, SearchBox, Table } from './parts';
import { To, useHere } from './place';

export function Refusal({ deed }: { deed: Deed }) {
  return <><td><code>{deed.cause}</code></td><td><EntityLink entity={deed.actor} /></td><td className="refused">{deed.reason}</td><td><Rule {...{ deed }} /></td></>;
}

function ChangeRow({ change }: { change: Change }) {
  return (
    <>
      <td>{change.entity ? <EntityLink entity={change.entity} /> : <code>{change.key}</code>}</td>
      <td>{change.fields.map((field) => <div key={field.path}><To row={change.row} path={field.path}>{field.path}</To> <code><FromTo {...field} /></code></div>)}</td>
      <td><Rule deed={change} /></td>
      <td>{change.actor && <><EntityLink entity={change.actor} /> </>}<code>{change.cause}</code></td>
    </>
  );
}

export function TickView() {
  const { at, place } = useHere();
  const subject = JSON.stringify([at, place.search]);
  const [page, setPage] = useState<{ subject: string; list: string; from: number }>();
  const asked = useAnswer('tick', { ...at, search: place.search, ...(page?.subject === subject && { list: page.list, from: page.from }) });
  const section = <T,>(list: keyof Answers['tick'], title: string, { total, from, items }: Listed<T>, heads: string[], row: (item: T) => ReactNode) => total > 0 && (
    <section className={list}>
      <h2>{title} <small>{count(total)}</small></h2>
      <Table {...{ heads }}>{items.map((item, index) => <tr key={index}>{row(item)}</tr>)}</Table>
      <Pager {...{ from, total }} shown={items.length} onPage={(next) => setPage({ subject, list, from: next })} />
    </section>
  );
  const refusal = (deed: Deed) => <Refusal {...{ deed }} />;
  return (
    <>
      <SearchBox label="Search this tick" hint="Search this tick: a name, a rule, a type" />
      <Answer {...{ asked }}>{(lists) => (
        <>
          {section('actions', 'Actions', lists.actions, ['action', 'actor', 'receipt', 'rule'], (deed) => (deed.reason === undefined
            ? <><td><code>{deed.cause}</code></td><td><EntityLink entity={deed.actor} /></td><td className="accepted">accepted <code>{deed.result}</code></td><td><Rule {...{ deed }} /></td></>
            : refusal(deed)))}
          {section('failures', 'Failures', lists.failures, ['', 'entity', 'error', 'rule'], refusal)}
          {section('rejections', 'Rejections', lists.rejections, ['made for', 'actor', 'reason', 'rule'], refusal)}
          {section('events', 'Events', lists.events, ['event', 'actor', 'sent by'], (deed) => <><td><code>{deed.cause}</code></td><td><EntityLink entity={deed.actor} /></td><td><Rule {...{ deed }} /></td></>)}
          {section('changes', 'Changed rows', lists.changes, ['row', 'change', 'rule', 'made for'], (change) => <ChangeRow {...{ change }} />)}
          {Object.values(lists).every(({ total }) => total === 0) && (
            <p className="quiet">{place.search ? 'Nothing matches.' : `Nothing happened in this ${at.stage === undefined ? 'tick. Press the right arrow for the next' : 'stage'}.`}</p>
          )}
        </>
      )}</Answer>
    </>
  );
}
