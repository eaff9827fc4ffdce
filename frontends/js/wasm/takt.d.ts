// The module that Emscripten makes of the C interface.

import type { Exports } from './calls.js';

export default function instantiate(options: { locateFile?: () => string }): Promise<Exports>;
