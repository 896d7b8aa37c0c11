export const trip: [string, string] = [
  "I have two days in Lisbon. What should I not miss?",
  `Two days is enough for the old town and the river, if you take them one at a time.

1. **Alfama, early.** Walk up to the castle before the crowds, and come down through the lanes.
2. **Belém.** See the monastery, and eat the custard tarts while they are warm.
3. **A viewpoint at sunset.** Senhora do Monte has the widest view.

Bring shoes with a good grip: the pavements are polished stone.`,
];

export const code: [string, string] = [
  "How do I debounce a function in TypeScript?",
  `Keep one timer, and start it again at each call:

\`\`\`ts
function debounce<A extends unknown[]>(run: (...args: A) => void, ms: number) {
  let timer: number | undefined;
  return (...args: A) => {
    clearTimeout(timer); // only the last call counts
    timer = setTimeout(() => run(...args), ms);
  };
}
\`\`\`

| Technique | Runs | Suits |
| --- | --- | --- |
| \`debounce\` | after the calls stop | a search box |
| \`throttle\` | at a steady rate | scrolling |`,
];

export const showcase = `## A heading

Text with **bold**, *emphasis*, ~~a correction~~, \`code\` and [a link](https://example.com).

> A quotation, which may run to more than one line when the column is narrow.

- [x] A finished task
- [ ] An open one

The roots of \\(ax^2 + bx + c\\) are

$$x = \\frac{-b \\pm \\sqrt{b^2 - 4ac}}{2a}$$

![A chart](https://images.example/chart.png)

${code[1]}`;
