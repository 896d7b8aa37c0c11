/** Stands in for `fetch`, which cannot tell how much of a body has left. */
export function sendWithProgress(
  url: string,
  { method = "POST", headers, body, credentials, signal }: RequestInit & { body: Blob | undefined },
  onProgress: (fraction: number) => void,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.withCredentials = credentials === "include";
    new Headers(headers).forEach((value, name) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onloadend = () => {
      const { status, responseText } = request;
      if (status === 0) reject(new TypeError("The upload broke off."));
      else resolve(new Response(responseText || null, { status }));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
