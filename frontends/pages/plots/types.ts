// What experiment/report/plot.cpp writes.

export interface Axis {
  title: string;
  /** If there are any, a coordinate is an index into these. */
  categories?: string[];
}

export interface Series {
  name: string;
  x: number[];
  /** Null leaves a gap. */
  y: (number | null)[];
  /** The half-width of each point's interval or, in a heat map, the value of each cell. */
  z?: (number | null)[];
}

export interface Plot {
  /** A `series` is a value over the ticks. The others have a point for each setting of a sweep. */
  kind: 'series' | 'means' | 'scatter' | 'heat';
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** The ticks at which something was changed. */
  marks?: number[];
}
