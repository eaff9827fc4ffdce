import type { CSSProperties } from 'react';
import type { Area, Spot as SpotData, View } from 'takt-client';

import { colorOf, Piece } from './Piece';
import type { Play } from './useMatch';

/** The places of a die's pips, on a square of three by three. */
const PIPS: Record<string, number[] | undefined> = {
  1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8],
};

interface Props {
  view: View;
  area: Area;
  spot: SpotData;
  /** Where the spot is, for those who cannot see it. */
  place?: string;
  style?: CSSProperties;
  tabIndex?: number;
  /** A click on the spot that is being pointed at would make the same move. */
  isAimedAt?: boolean;
  play: Play;
}

function describe({ spot, place }: Props): string {
  const parts = [spot.face_down ? 'face down' : spot.text, spot.note, spot.pieces?.join(' and '),
    spot.owner && `owned by ${spot.owner}`, spot.highlight && { last: 'the last move', win: 'winning' }[spot.highlight]];
  return (place ? `${place}: ` : '') + (parts.filter(Boolean).join(', ') || 'empty');
}

function Face({ view, area, spot }: Props) {
  const pips = area.layout === 'dice' && !spot.face_down ? PIPS[spot.text ?? ''] : undefined;
  if (Array.isArray(pips)) return <>{Array.from({ length: 9 }, (_, at) => <span key={at} className={pips.includes(at) ? 'pip' : ''} />)}</>;
  return (
    <>
      {spot.text && !spot.face_down && <span className="text">{spot.text}</span>}
      {spot.note && <span className="note">{spot.owner && <Piece view={view} seat={spot.owner} />} {spot.note}</span>}
      <span className="pieces">{spot.pieces?.map((seat, at) => <Piece key={at} view={view} seat={seat} />)}</span>
    </>
  );
}

export function Spot(props: Props) {
  const { view, spot, style, tabIndex, isAimedAt, play } = props;
  const { move } = spot;
  const isLegal = view.legal.some((each) => JSON.stringify(each) === JSON.stringify(move));
  const className = ['spot', spot.highlight, spot.face_down && 'down', spot.color && `tinted ${spot.color}`, isLegal && 'legal',
    spot.owner && `owned by-${colorOf(view, spot.owner)}`, isAimedAt && 'aimed', (spot.text ?? '').length > 2 && 'wordy'].filter(Boolean).join(' ');
  if (!move) return <div role="img" aria-label={describe(props)} {...{ className, style }}><Face {...props} /></div>;
  return (
    <button type="button" aria-label={describe(props) + (spot.label && !props.place ? `: ${spot.label}` : '')} title={spot.label} data-move={JSON.stringify(move)}
      {...{ className, style, tabIndex }} onClick={(event) => play(move, event.detail)}>
      <Face {...props} />
    </button>
  );
}
