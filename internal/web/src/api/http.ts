import { errorOf, NoAnswer } from "./errors";
import { keyRefused, session } from "./session";

export interface RequestOptions {
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  /** Anything but a form or a blob is sent as JSON. */
  body?: FormData | Blob | object;
  signal?: AbortSignal;
  /** Makes the request safe to repeat: the server carries out only the first with this token. */
  token?: string;
  /** Is told the share of the body that has been sent. */
  onProgress?: (share: number) => void;
}

export interface Reply {
  body: Blob;
  header: (name: string) => string | null;
}

/** Makes one request with the session's key. It throws a Refusal or NoAnswer unless that succeeds. */
export async function request(path: string, options: RequestOptions = {}): Promise<Reply> {
  const { key } = session.value;
  const xhr = await exchange(path, key, options);
  const reply: Reply = { body: xhr.response ?? new Blob(), header: (name) => xhr.getResponseHeader(name) };
  if (xhr.status < 300) return reply;
  if (xhr.status === 401) keyRefused(key);
  throw errorOf(xhr.status, await reply.body.text(), reply.header("Retry-After"));
}

export async function requestJSON<Value>(path: string, options: RequestOptions = {}): Promise<Value> {
  const reply = await request(path, options);
  return JSON.parse(await reply.body.text());
}

/** Uses XMLHttpRequest because fetch cannot report the progress of an upload. */
function exchange(path: string, key: string | null, options: RequestOptions): Promise<XMLHttpRequest> {
  const { method = "GET", body, signal, token, onProgress } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(method, path);
    xhr.responseType = "blob";
    xhr.setRequestHeader("Authorization", `Bearer ${key}`);
    if (token) xhr.setRequestHeader("Idempotency-Key", token);
    if (onProgress) xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);

    const abort = () => xhr.abort();
    signal?.addEventListener("abort", abort);
    xhr.onloadend = () => signal?.removeEventListener("abort", abort);
    xhr.onload = () => resolve(xhr);
    xhr.onerror = () => reject(new NoAnswer());
    xhr.onabort = () => reject(signal?.reason ?? new NoAnswer());

    if (body === undefined || body instanceof FormData || body instanceof Blob) {
      xhr.send(body);
    } else {
      xhr.setRequestHeader("Content-Type", "application/json");
      xhr.send(JSON.stringify(body));
    }
  });
}

/** Returns a value for RequestOptions.token. crypto.randomUUID is missing on pages served by plain HTTP. */
export function newToken(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
