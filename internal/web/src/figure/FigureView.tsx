import type { VNode } from "preact";
import { request } from "../api/http";
import { untilAnswered } from "../api/retry";
import type { Job, MethodFigure } from "../api/types";
import { useResource } from "../state/resource";
import { Download } from "../ui/Button";
import { Loaded } from "../ui/Loaded";

interface Props {
  job: Job;
  figure: MethodFigure;
  /** The sample, array, probe, island or column to show, or "" to leave that to the server. */
  subject: string;
}

/** An img element cannot send the key, so the image is fetched and given an address that lasts as long as the signal. */
async function loadImage(path: string, signal: AbortSignal): Promise<string> {
  const reply = await untilAnswered(() => request(path, { signal }), signal);
  const url = URL.createObjectURL(reply.body);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

export function FigureView({ job, figure, subject }: Props): VNode {
  const query = figure.subject && subject ? `?${new URLSearchParams({ [figure.subject]: subject })}` : "";
  const path = (format: string) => `/v1/jobs/${job.id}/plots/${figure.name}.${format}${query}`;
  const image = useResource(path("svg"), { load: loadImage });
  return (
    <div class="figure">
      {" "}
      <Loaded resource={image} waiting="Drawing…">
        {(url) => (
          <>
            <figure>
              <img src={url} alt={figure.title} />
              <figcaption>{figure.caption}</figcaption>
            </figure>
            <div class="row">
              <span class="quiet">Download the figure as</span>
              {["pdf", "svg", "png"].map((format) => (
                <Download key={format} path={path(format)} name={`${figure.name}.${format}`}>
                  {format.toUpperCase()}
                </Download>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
