// Making a format costs far more than using one.
let timeOnly: Intl.DateTimeFormat | undefined;
let withDate: Intl.DateTimeFormat | undefined;

/** Has the browser load its locale and time zone, which is most of the cost of the first time. */
export function prepareTimes(): void {
  formatTime(new Date().toISOString());
}

/** In the reader's locale, with the date unless that is today. Empty if `at` is not a time. */
export function formatTime(at: string): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return "";
  const format =
    date.toDateString() === new Date().toDateString()
      ? (timeOnly ??= new Intl.DateTimeFormat(undefined, { timeStyle: "short" }))
      : (withDate ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }));
  return format.format(date);
}
