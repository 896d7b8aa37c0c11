/** Puts each edit's `text` in place of the code from its `start` to its `end`. No two may overlap. */
export function editCode(code, edits) {
  // From the end, so that the earlier positions stay true.
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), code);
}
