// Debian's d3-force comes without types.

declare module 'd3-force' {
  export interface Node { x?: number; y?: number }
  interface Force { strength(value: number): Force }
  interface Simulation { force(name: string, force: Force): Simulation; alpha(value: number): Simulation; stop(): Simulation; tick(): void }
  export function forceSimulation(nodes: Node[]): Simulation;
  export function forceLink(links: { source: number; target: number }[]): Force;
  export function forceManyBody(): Force;
  export function forceX(): Force;
  export function forceY(): Force;
}
