// Making a format costs far more than using one.
const formats = new Map<string, Intl.DateTimeFormat>();

/** Has the browser load the locale and its time zone, which is most of the cost of the first time. */
export function prepareTimes(locale: string | undefined): void {
  formatTime(new Date().toISOString(), locale);
}

/** With the date, unless that is today. Empty if `at` is not a time. */
export function formatTime(at: string, locale: string | undefined): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return "";
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  const key = `${locale} ${dateStyle}`;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale, { dateStyle, timeStyle: "short" });
  formats.set(key, format);
  return format.format(date);
}
