// Where two runs part, or where a replay parts from this program.

import type { Differences, Divergence, Run } from './api';
import { useAnswer } from './asking';
import { Answer, count, EntityLink, Rule, Table } from './parts';
import { HereContext, To, useHere } from './place';

type Sides = [name: string, run: number][];

function Fields({ fields, unlisted, sides }: Differences & { sides: Sides }) {
  return fields.length === 0 ? null : (
    <>
      <Table heads={['row', 'field', ...sides.map(([name]) => name)]}>
        {fields.map(({ label, row, path, first, second }, index) => (
          <tr key={index}>
            <td>{label}</td><td>{path}</td>
            {[first, second].map((value, side) => <td key={side}><To className="value" {...{ row, path }} side={sides[side]?.[1]}>{value ?? '(none)'}</To></td>)}
          </tr>
        ))}
      </Table>
      {unlisted > 0 && <p className="quiet">{count(unlisted)} more fields differ.</p>}
    </>
  );
}

export function Parting({ divergence, sides }: { divergence: Divergence; sides: Sides }) {
  const { author, suspects, inputs, fields, fields_tick, tick } = divergence;
  return (
    <>
      {inputs && <p>The inputs differ: <code>{inputs}</code></p>}
      {author && <p>The first write that differs is by <b><Rule deed={author} /></b>{author.actor && <>, for <EntityLink entity={author.actor} /></>}.</p>}
      {suspects.length > 0 && (
        <p>In this tick, the rows that differ are written {suspects.length === 1 && 'only '}by {suspects.map((deed, at) => <span key={at}>{at > 0 && '; '}<b><Rule {...{ deed }} /></b></span>)}.</p>
      )}
      {fields.length > 0 && fields_tick !== tick && <p>These fields differ after tick {fields_tick}:</p>}
      <Fields {...divergence} {...{ sides }} />
    </>
  );
}

const sidesOf = (runs: Run[], ...numbers: number[]): Sides => numbers.map((run) => [runs[run]?.name ?? '', run]);

export function DifferencesView({ runs, other }: { runs: Run[]; other: number }) {
  const { at } = useHere();
  const asked = useAnswer('differences', { run: at.run, other, tick: at.tick });
  return (
    <Answer {...{ asked }}>
      {(found) => (found.fields.length === 0 ? <p>The two worlds are the same at this tick.</p> : <Fields {...found} sides={sidesOf(runs, at.run, other)} />)}
    </Answer>
  );
}

/** The write that is blamed is the second run's if it has one, so its links lead there. */
export function Comparison({ runs, other }: { runs: Run[]; other: number }) {
  const here = useHere();
  const { at } = here;
  const asked = useAnswer('divergence', { run: at.run, other }, Math.min(runs[at.run]?.last ?? 0, runs[other]?.last ?? 0));
  return (
    <section id="comparison" className="panel">
      <Answer {...{ asked }}>{({ divergence, rules, builds_differ }) => (
        <>
          <h2>{divergence ? <>The runs first differ at <To tick={divergence.tick}>tick {divergence.tick}</To></> : 'The runs agree at every tick'}</h2>
          <HereContext.Provider value={{ ...here, at: { ...at, run: other } }}>
            {divergence && <Parting {...{ divergence }} sides={sidesOf(runs, at.run, other)} />}
          </HereContext.Provider>
          {rules.length > 0 && <p>The rules differ: {rules.join('; ')}.</p>}
          {builds_differ && <p>The runs were made by different builds.</p>}
        </>
      )}</Answer>
    </section>
  );
}
