// Debian's `vega` cannot be bundled whole, and its parts come without types.

declare module 'vega-parser' {
  export function parse(spec: import('vega-typings').Spec, config: object, options: { ast: boolean }): object;
}
declare module 'vega-view' {
  export class View {
    constructor(runtime: object, options: object);
    run(): View;
    signal(name: string, value: unknown): View;
    scale(name: string): { invert?: (pixel: number) => number };
    origin(): [number, number];
    finalize(): void;
  }
}
declare module 'vega-dataflow' { export const transforms: object; }
declare module 'vega-encode';
declare module 'vega-transforms';
declare module 'vega-view-transforms';
declare module 'vega-functions' { export function expressionFunction(name: string, body: (...given: never[]) => unknown): void; }
declare module 'vega-interpreter' { export const expressionInterpreter: object; }
declare module 'vega-scale' { export function scheme(name: 'viridis'): (share: number) => string; }
