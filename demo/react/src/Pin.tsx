import { createContext, useContext, useState, type Dispatch, type SetStateAction } from "react";

export const Pins = createContext<Dispatch<SetStateAction<string[]>>>(() => {});

/** A message's button, with state of its own and the application's context. */
export function Pin({ text }: { text: string }) {
  const setPins = useContext(Pins);
  const [done, setDone] = useState(false);

  function pin() {
    setPins((pins) => (pins.includes(text) ? pins : [...pins, text]));
    setDone(true);
  }

  return (
    <button className="pin" onClick={pin}>
      {done ? "Kept" : "Pin"}
    </button>
  );
}
