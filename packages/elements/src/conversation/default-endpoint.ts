/** What an element with no `endpoint` uses. Unset, the client's own default holds. */
export const defaults: { endpoint?: string } = {};
