import type { World } from '../index.js';

export const colours = ['#56b4e9', '#e69f00', '#4cd3a5', '#e58fc0', '#f0e442', '#b39dff', '#ff8566', '#c8d0da'];

/** Where a coin was collected, and when that was first shown. */
export interface Flash { x: number; y: number; at: number }

export function draw(canvas: HTMLCanvasElement, world: World, own: number, flashes: Iterable<Flash>): void {
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const side = canvas.width;
  const circle = (x: number, y: number, radius: number) => {
    pen.beginPath();
    pen.arc(x * side, y * side, radius * side, 0, 2 * Math.PI);
  };
  pen.clearRect(0, 0, side, side);
  Object.assign(pen, { lineWidth: 6, font: 'bold 40px system-ui', textAlign: 'center', textBaseline: 'middle' });
  for (const { x, y, at } of flashes) {
    const age = Math.min((performance.now() - at) / 500, 1);
    pen.strokeStyle = `rgba(255, 215, 80, ${1 - age})`;
    circle(x, y, 0.02 + 0.1 * age);
    pen.stroke();
  }
  const coin = world.resource<Flash>('Coin') as Flash;
  pen.fillStyle = '#ffd750';
  circle(coin.x, coin.y, 0.02);
  pen.fill();
  const ys = world.column('Bumper.y');
  world.column('Bumper.x').forEach((x, player) => {
    const y = ys[player] as number;
    Object.assign(pen, { fillStyle: colours[player], strokeStyle: '#fff' });
    circle(x, y, 0.04);
    pen.fill();
    if (player === own) pen.stroke();
    pen.fillStyle = '#14181f';
    pen.fillText(String(player + 1), x * side, y * side + 2);
  });
}
