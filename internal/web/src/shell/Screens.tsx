import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { AdminScreen } from "../admin/AdminScreen";
import { ExperimentScreen } from "../experiment/ExperimentScreen";
import { ExperimentsScreen } from "../experiment/ExperimentsScreen";
import { JobScreen } from "../job/JobScreen";
import { JobsScreen } from "../job/JobsScreen";
import { address } from "../state/address";
import { useStore } from "../state/store";
import { Screen } from "../ui/Layout";
import { BatchScreen, UploadScreen } from "../upload/UploadScreen";

/** Each screen with the pattern of its path, whose group is an id. */
const screens: [RegExp, (id: string) => VNode][] = [
  [/^\/$/, () => <ExperimentsScreen />],
  [/^\/upload$/, () => <UploadScreen />],
  [/^\/experiments\/([\da-f-]{36})$/, (id) => <ExperimentScreen id={id} />],
  [/^\/experiments\/([\da-f-]{36})\/batch$/, (id) => <BatchScreen id={id} />],
  [/^\/jobs$/, () => <JobsScreen />],
  [/^\/jobs\/([\da-f-]{36})$/, (id) => <JobScreen id={id} />],
  [/^\/admin$/, () => <AdminScreen />],
];

function screenAt(path: string): VNode {
  for (const [pattern, draw] of screens) {
    const match = pattern.exec(path);
    if (match) return draw(match[1] ?? "");
  }
  return <Screen title="No such page" subtitle="The address may have been cut short when it was copied." />;
}

/** Draws the screen that the address names. Each starts with no state, at the top, and with the focus. */
export function Screens(): VNode {
  const { path } = useStore(address);
  return <Visit key={path} path={path} />;
}

function Visit({ path }: { path: string }): VNode {
  const start = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    start.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div ref={start} class="screen" tabIndex={-1}>
      {screenAt(path)}
    </div>
  );
}
