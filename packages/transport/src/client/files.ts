// The calls that carry files. They load on demand.
import * as v from "valibot";
import { BYTES, fileRoutes, type FileRouteName } from "../protocol/attachments.js";
import { parseJson } from "../protocol/json.js";
import { AssistantError } from "../protocol/problem.js";
import { attachmentSchema } from "../protocol/responses.js";
import type { FileCalls, TransferOptions } from "../store/backend.js";
import { encodeId, request, toAssistantError, unexpected } from "./http.js";
import type { Session } from "./session.js";
import { sendWithProgress } from "./upload-progress.js";

/** Each sign of progress starts it again. */
const SILENCE_MS = 5 * 60_000;

interface Target {
  conversationId: string;
  attachmentId?: string;
  file?: File;
}

export function fileCallsOf(session: Session): FileCalls {
  const { site } = session;

  async function transfer<Result>(
    name: FileRouteName,
    { file, ...ids }: Target,
    { signal, onProgress }: TransferOptions = {},
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const { method, path } = fileRoutes[name];
    const { surface, workspace, request: custom } = site.options;
    const query = Object.entries({ surface, workspace, fileName: file?.name, mediaType: file?.type });
    const search = String(new URLSearchParams(query.filter((pair): pair is [string, string] => !!pair[1])));
    const filled = path.replace(/:(\w+)/g, (_, field: keyof typeof ids) => encodeId(String(ids[field])));
    const silence = new AbortController();
    let stopTimer = (): void => {};
    const heard = (): void => {
      stopTimer();
      stopTimer = site.page.after(SILENCE_MS, () => silence.abort());
    };
    const sendFile = (url: string, { headers, ...rest }: RequestInit): Promise<Response> => {
      const init = { ...rest, body: file, headers: { ...(headers as object), "content-type": BYTES } };
      if (custom || typeof XMLHttpRequest === "undefined") return (custom ?? fetch)(url, init);
      return sendWithProgress(url, init, (fraction) => {
        heard();
        onProgress?.(fraction);
      });
    };
    const via = file ? { ...site, options: { ...site.options, request: sendFile } } : site;
    const init = { method, signal: signal ? AbortSignal.any([signal, silence.signal]) : silence.signal };
    heard();
    try {
      const target = filled + (search && `?${search}`);
      return await read(await session.asActor((identity) => request(via, target, init, identity)));
    } catch (error) {
      throw toAssistantError(site, error);
    } finally {
      stopTimer();
    }
  }

  return {
    upload: (target, options) =>
      transfer("upload", target, options, async (response) => {
        const result = v.safeParse(attachmentSchema, parseJson(await response.text()));
        if (result.success) return result.output;
        throw unexpected(site, response);
      }).catch(blameProxy),
    download: (target, options) => transfer("download", target, options, (response) => response.blob()),
    checkAttachment: (target) =>
      transfer("checkAttachment", target, {}, async () => true).catch((error: AssistantError) => {
        if (error.problem.status === 404) return false;
        throw error;
      }),
    removeAttachment: (target) =>
      transfer("removeAttachment", target, {}, async (response) => void (await response.text())),
  };
}

/** nginx refuses a body over 1 MB unless it is told otherwise, and does so in HTML. */
function blameProxy(error: AssistantError): never {
  if (error.code !== "unexpected_response" || error.problem.status !== 413) throw error;
  const detail = "A proxy refused a file of this size. The site's owner needs to raise its limit.";
  throw new AssistantError({ code: "proxy_limit", detail, status: 413 });
}
