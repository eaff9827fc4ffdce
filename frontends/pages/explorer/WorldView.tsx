// The entities, or the rows of one type.

import type { Answers } from './api';
import { useAnswer } from './asking';
import { Answer, count, EntityLink, Pager, SearchBox, Table, ValueCell } from './parts';
import { To, useHere } from './place';

export function WorldView({ state }: { state: Answers['state'] }) {
  const { at, place, go } = useHere();
  const { type, search, sort = '', from = 0 } = place;
  const asked = useAnswer('rows', { ...at, type, search, from, sort: sort.replace(/^-/, ''), descends: sort.startsWith('-') });
  const chip = (name: string | undefined, rows?: number) => (
    <To key={name ?? ''} type={name} sort={undefined} from={undefined} isCurrent={type === name}>{name ?? 'Entities'} {rows !== undefined && <small>{count(rows)}</small>}</To>
  );
  const head = (name: string) => <To sort={sort === `-${name}` ? name : `-${name}`} from={undefined}>{name}{sort === name ? ' ↑' : sort === `-${name}` && ' ↓'}</To>;
  return (
    <>
      <nav className="chips" aria-label="Types">{chip(undefined, state.entities)}{state.types.map((each) => chip(each.name, each.role === 'resource' ? undefined : each.count))}</nav>
      <SearchBox label="Search entities" hint="Search: a name, a component, or field>5" />
      <Answer {...{ asked }}>{({ total, columns, rows }) => {
        const hasEntities = rows.some((row) => row.entity);
        const hasComponents = rows.some((row) => row.components.length > 0);
        return total === 0 ? <p className="quiet">{search ? 'Nothing matches.' : 'There are none at this tick.'}</p> : (
          <>
            <Table heads={[...(hasEntities ? ['entity'] : []), ...(hasComponents ? ['components'] : []), ...columns.map(({ name }) => head(name))]}>
              {rows.map(({ row, entity, components, cells }) => (
                <tr key={row}>
                  {hasEntities && <td><EntityLink {...{ entity }} /></td>}
                  {hasComponents && <td>{components.join(', ')}</td>}
                  {cells.map((cell, column) => <td key={column}><ValueCell {...{ row, cell }} path={columns[column]?.path ?? ''} /></td>)}
                </tr>
              ))}
            </Table>
            <Pager {...{ from, total }} shown={rows.length} onPage={(next) => go({ from: next })} />
          </>
        );
      }}</Answer>
    </>
  );
}
