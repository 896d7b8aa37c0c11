import { expect, test } from "vitest";
import { currentTime } from "../tools.js";
import { withTools } from "./test/with-tools.js";

const now = () => Date.UTC(2030, 5, 30, 22, 5, 9);

test("tells the time in the person's zone, or in the one that the model names", async () => {
  const timeZone = ({ actor }) => ({ ada: "Europe/Paris" })[actor];
  const { ask } = await withTools({ time: currentTime({ now, timeZone }), plain: currentTime({ now }) });
  const { results } = await ask(
    ["time"],
    ["time", { timeZone: "America/St_Johns" }],
    ["plain"],
    ["time", { timeZone: "Mars" }],
  );
  expect(results).toMatchObject([
    {
      local: "2030-07-01T00:05:09+02:00",
      weekday: "Monday",
      timeZone: "Europe/Paris",
      utc: "2030-06-30T22:05:09.000Z",
    },
    { local: "2030-06-30T19:35:09-02:30", weekday: "Sunday" },
    { local: "2030-06-30T22:05:09+00:00", timeZone: "UTC" },
    expect.stringContaining('IANA time zone, such as "Europe/Paris", not "Mars"'),
  ]);
});

test("refuses an unknown zone when it is set up", () => {
  expect(() => currentTime({ timeZone: "Paris" })).toThrow(/timeZone must be an IANA/);
});
