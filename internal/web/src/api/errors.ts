/** The server answered, and refused. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** Seconds after which the same request may succeed, or null if waiting will not help. */
    readonly retryAfter: number | null,
  ) {
    super(message);
  }
}

/** No answer came from dmh, so the request may or may not have been carried out. */
export class NoAnswer extends Error {
  constructor() {
    super("The server did not answer. Check the connection, and try again.");
  }
}

/** A proxy gives these when the server behind it is away. */
const gatewayStatuses = [502, 503, 504];

/** Turns a response that is not a success into an error that is worded for the pages. */
export function errorOf(status: number, body: string, retryAfter: string | null): Error {
  const problem = parseProblem(body);
  if (!problem && gatewayStatuses.includes(status)) return new NoAnswer();

  let message = problem?.detail ?? `The server answered with status ${status}.`;
  if (status === 403) message = "The key that you signed in with may not do this.";
  if (status === 500 && problem) {
    message = `The server failed. Its operator can find the cause in the log under ${problem.request_id}.`;
  }
  return new Refusal(status, message, retryAfter === null ? null : Number(retryAfter));
}

function parseProblem(body: string): { detail: string; request_id: string } | null {
  try {
    const problem = JSON.parse(body);
    return typeof problem.detail === "string" ? problem : null;
  } catch {
    return null;
  }
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
