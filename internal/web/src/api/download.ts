import { type Reply, request } from "./http";

/** How long a browser is given to take the file over. */
const handOverMs = 60_000;

/** Saves a file under the name that the server gives it. A plain link would not carry the key. */
export async function download(path: string, fallbackName: string): Promise<Reply> {
  const reply = await request(path);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(reply.body);
  link.download = fileName(reply.header("Content-Disposition") ?? "") ?? fallbackName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), handOverMs);
  return reply;
}

/** Reads the name from a Content-Disposition header (RFC 6266). */
function fileName(disposition: string): string | undefined {
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  if (encoded) return decodeURIComponent(encoded);
  return /filename="?([^";]+)/i.exec(disposition)?.[1];
}
