// The rules, the links, the raw view and resigning, which is kept away from the moves.

import { useRef, useState } from 'react';
import type { Match, Model, View } from 'takt-client';

import { CopyLink } from './CopyLink';
import { linkTo, recall } from './places';
import { inPlainWords, sentence } from './server';

interface Props {
  view: View;
  model: Model;
  match: Match;
  token?: string;
  notify: (notice: string) => void;
}

export function Rules({ model }: { model: Model }) {
  return <>{(model.rules || model.summary).split(/\n\s*\n/).map((paragraph, at) => <p key={at}>{paragraph}</p>)}</>;
}

function Resign({ match, notify }: Props) {
  const question = useRef<HTMLDialogElement>(null);
  const resign = () => match.resign().then(({ reason }) => notify(sentence(reason)), (error) => notify(inPlainWords(error)));
  return (
    <>
      <button onClick={() => question.current?.showModal()}>Resign…</button>
      <dialog ref={question} aria-label="Resign">
        <form method="dialog">
          <p>Resign, and lose this match?</p>
          <div className="choices"><button className="primary">Play on</button><button onClick={() => void resign()}>Yes, resign</button></div>
        </form>
      </dialog>
    </>
  );
}

export function About(props: Props) {
  const { view, model, match, token, notify } = props;
  const [isRaw, setRaw] = useState(false);
  const handedOut = recall(view.id)?.links?.filter(([seat]) => seat !== view.you) ?? [];
  const download = async () => {
    const href = URL.createObjectURL(new Blob([await match.replay() as BlobPart]));
    Object.assign(document.createElement('a'), { href, download: `${view.id}.takt` }).click();
  };
  return (
    <section id="about" className="panel" aria-label="About this match">
      {(model.goal || model.rules || model.summary) && (
        <details><summary>Rules</summary>{model.goal && <p><b>{model.goal}</b></p>}<Rules model={model} /></details>
      )}
      <details id="links" open={handedOut.length > 0}>
        <summary>Links</summary>
        {handedOut.map(([seat, theirs]) => <CopyLink key={seat} name={`For whoever plays ${seat}`} href={linkTo(view.id, { token: theirs })} />)}
        {token && <CopyLink name="Your seat, for another device" href={linkTo(view.id, { token })} />}
        <CopyLink name="For spectators" href={linkTo(view.id)} />
      </details>
      <details onToggle={(event) => setRaw((event.target as HTMLDetailsElement).open)}>
        <summary>Raw view</summary>
        {isRaw && <pre id="raw" className="scroll" tabIndex={0}>{JSON.stringify({ ...view, display: undefined }, null, 1)}</pre>}
      </details>
      {view.over && <button onClick={() => void download().catch((error) => notify(inPlainWords(error)))}>Download the replay</button>}
      {view.display?.can_resign && <Resign {...props} />}
    </section>
  );
}
