/** @typedef {import("../openapi.js").components["schemas"]} Schemas */

const keyItem = "dmh-key";

/** The key lasts as long as the tab. */
export const session = {
  hasKey: () => sessionStorage.getItem(keyItem) !== null,
  /** @param {string} key */
  start: (key) => sessionStorage.setItem(keyItem, key),
  end: () => sessionStorage.removeItem(keyItem),
};

export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * Makes a request with the key, and throws a Problem for any answer but a success.
 * @param {string} path
 * @param {{method?: string, body?: FormData | object, signal?: AbortSignal}} options
 */
async function request(path, { method = "GET", body, signal }) {
  const response = await fetch(path, {
    method,
    signal,
    headers: { Authorization: `Bearer ${sessionStorage.getItem(keyItem)}` },
    body: body instanceof FormData ? body : JSON.stringify(body),
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
    throw new Problem(response.status, problem.detail);
  }
  return response;
}

/**
 * @template T
 * @param {string} path
 * @param {Parameters<typeof request>[1]} [options]
 * @returns {Promise<T>}
 */
export async function call(path, options = {}) {
  const response = await request(path, options);
  return response.status === 204 ? /** @type {T} */ (null) : response.json();
}

/**
 * Fetches a file, and returns an address for it that lasts until signal aborts.
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function fileURL(path, signal) {
  const url = URL.createObjectURL(await (await request(path, { signal })).blob());
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/** @returns {Promise<Schemas["Method"][]>} */
export async function methods() {
  return /** @type {Schemas["MethodList"]} */ (await call("/v1/methods")).items;
}
