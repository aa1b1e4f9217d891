/** Two changes can get one time: some file systems count in steps of up to this. */
export const CLOCK_STEP_MS = 2000;

/** File times come from a coarse clock, and may lag behind `Date.now()` by this much. */
export const CLOCK_TICK_MS = 20;
