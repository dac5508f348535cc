import type { ComponentChildren, VNode } from "preact";
import { download } from "../api/download";
import type { Reply } from "../api/http";
import { useAction } from "../state/action";
import { Problem } from "./Notice";

interface ButtonProps {
  children: ComponentChildren;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  look?: "primary" | "danger" | "link";
  /** The button does nothing, but keeps the keyboard's focus, which a disabled one would lose. */
  isOff?: boolean;
  /** A fuller name, for screen readers. */
  label?: string;
}

export function Button({ children, onClick, look, isOff = false, label }: ButtonProps): VNode {
  const click = (event: MouseEvent) => (isOff ? event.preventDefault() : onClick?.());
  return (
    <button type={onClick ? "button" : "submit"} class={look} aria-disabled={isOff} aria-label={label} onClick={click}>
      {children}
    </button>
  );
}

interface ActionButtonProps extends Omit<ButtonProps, "onClick"> {
  work: (signal: AbortSignal) => Promise<unknown>;
  /** A question to which the user must first say yes. */
  confirmation?: string;
}

/** A button that is off while its work goes on, and says why if that fails. */
export function ActionButton({ work, confirmation, isOff, ...button }: ActionButtonProps): VNode {
  const action = useAction();
  const click = () => {
    if (confirmation === undefined || confirm(confirmation)) void action.run(work);
  };
  return (
    <>
      <Button {...button} isOff={isOff || action.isBusy} onClick={click} />
      <Problem error={action.error} />
    </>
  );
}

interface DownloadProps extends Omit<ButtonProps, "onClick"> {
  path: string;
  /** The file's name, if the server gives it none. */
  name: string;
  onSaved?: (reply: Reply) => void;
}

export function Download({ path, name, onSaved, ...button }: DownloadProps): VNode {
  return <ActionButton key={path} {...button} work={() => download(path, name).then(onSaved)} />;
}
