import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../state/action";
import { Button } from "./Button";
import { Field, Form, TextInput } from "./Field";
import { Problem } from "./Notice";

interface Props {
  /** The text of the button that opens the prompt. */
  title: string;
  label: string;
  help?: string;
  initial?: string;
  /** The text of the button that submits it. */
  verb: string;
  onSubmit: (text: string) => Promise<unknown>;
}

/** A button that asks for one line of text. */
export function Prompt({ title, label, help, initial = "", verb, onSubmit }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState<string | null>(null);
  const action = useAction();
  const isOpen = text !== null;
  useLayoutEffect(() => (isOpen ? dialog.current?.showModal() : undefined), [isOpen]);

  const submit = async () => {
    await onSubmit(text?.trim() ?? "");
    dialog.current?.close();
  };
  return (
    <>
      <Button onClick={() => setText(initial)}>{title}</Button>
      {isOpen && (
        <dialog ref={dialog} class="small" aria-label={title} onClose={() => setText(null)}>
          <Form onSubmit={() => action.run(submit)}>
            <Field label={label} help={help}>
              {(ids) => <TextInput {...ids} required value={text} onChange={setText} />}
            </Field>
            <Problem error={action.error} />
            <div class="row">
              <Button look="primary" isOff={action.isBusy || text.trim() === ""}>
                {verb}
              </Button>
              <Button onClick={() => dialog.current?.close()}>Cancel</Button>
            </div>
          </Form>
        </dialog>
      )}
    </>
  );
}
