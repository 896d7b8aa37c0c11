export interface Holders {
  /** Returns the function that lets go. Calling that twice does no harm. */
  hold(): () => void;
}

/** Runs `start` for the first holder, and the functions that it returned once the last has let go. */
export function whileHeld(start: () => (() => void)[]): Holders {
  const holders = new Set<object>();
  let stops: (() => void)[] = [];
  return {
    hold() {
      const holder = {};
      if (holders.add(holder).size === 1) stops = start();
      return () => {
        if (holders.delete(holder) && holders.size === 0) for (const stop of stops) stop();
      };
    },
  };
}
