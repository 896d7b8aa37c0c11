// markdown-it's own encoding brings a URL parser and Punycode, both of which the browser has already.

/** The brackets of an IPv6 host, which alone must not be encoded. */
const IPV6_HOST = /^((?:[a-z][a-z\d+.-]*:)?\/\/(?:[^/?#]*@)?)%5B([\da-f:.]+)%5D/i;

/** Percent-encodes whatever is not encoded yet. */
export function encodeLink(url: string): string {
  return encodeURI(url.trim().replace(/\p{Cs}/gu, "\ufffd"))
    .replace(/%25(?=[\da-f]{2})/gi, "%")
    .replace(IPV6_HOST, "$1[$2]");
}

/** The label of `<address>`: decoded, except where that would change what it means. */
export function decodeLink(url: string): string {
  return url.replace(/(?:%(?!25)[\da-f]{2})+/gi, (encoded) => {
    try {
      return decodeURI(encoded);
    } catch {
      return encoded;
    }
  });
}
