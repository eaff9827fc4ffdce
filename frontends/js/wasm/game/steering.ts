/** Returns a function that gives the way from a bumper that the keys, or a held pointer, ask for. */
export function steering(canvas: HTMLCanvasElement): (from: { x: number; y: number }) => { across: number; down: number } {
  const held = new Set<string>();
  let target: { x: number; y: number } | undefined;
  addEventListener('keydown', (event) => {
    held.add(event.code);
    if (event.code.startsWith('Arrow')) event.preventDefault();
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());
  canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointerleave = (event) => {
    const isHeld = event.buttons !== 0 && event.type !== 'pointerleave';
    target = isHeld ? { x: event.offsetX / canvas.clientWidth, y: event.offsetY / canvas.clientHeight } : undefined;
  };
  const any = (...codes: string[]) => Number(codes.some((code) => held.has(code)));
  const towards = (distance: number) => (Math.abs(distance) < 0.02 ? 0 : Math.sign(distance));
  return (from) =>
    target
      ? { across: towards(target.x - from.x), down: towards(target.y - from.y) }
      : { across: any('ArrowRight', 'KeyD') - any('ArrowLeft', 'KeyA'), down: any('ArrowDown', 'KeyS') - any('ArrowUp', 'KeyW') };
}
