const SAFE_SCHEME = /^(https?|ftp|mailto|tel|sms|irc|xmpp):/i;

/** Expects a percent-encoded URL, in which no space or control character can hide the scheme. */
export function isSafeLink(url: string): boolean {
  return SAFE_SCHEME.test(url) || !/^[a-z][a-z\d+.-]*:/i.test(url);
}

/** A raster image that carries its own bytes, and so makes no request. */
export function isInlineImage(url: string): boolean {
  return /^data:image\/(gif|png|jpeg|webp);/i.test(url);
}

/** The address, if it is one on the web. */
export function webUrl(url: string, base?: string): URL | undefined {
  try {
    const parsed = new URL(url, base);
    return /^https?:$/.test(parsed.protocol) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
