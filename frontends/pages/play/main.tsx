// The page for creating and playing matches. All that comes from the server goes in as text.

import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import type { Model } from 'takt-client';

import './page.css';
import { Lobby } from './Lobby';
import { MatchPage } from './MatchPage';
import { placeInAddress } from './places';
import { client, inPlainWords } from './server';

function Page() {
  const [place, setPlace] = useState(placeInAddress);
  const [models, setModels] = useState<Model[]>();
  const [problem, setProblem] = useState('');
  useEffect(() => {
    addEventListener('hashchange', () => setPlace(placeInAddress()));
    const load = (): void => void client().models().then(setModels, (error) => {
      setProblem(inPlainWords(error));
      setTimeout(load, 2000);
    });
    load();
  }, []);
  if (!models) return <main className="narrow"><h1>Takt</h1><p role="status">{problem || 'Loading…'}</p></main>;
  return place ? <MatchPage key={`${place.id} ${place.token ?? ''}`} place={place} models={models} /> : <Lobby models={models} />;
}

createRoot(document.getElementById('page') as HTMLElement).render(<Page />);
