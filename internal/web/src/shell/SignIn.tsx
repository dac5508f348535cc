import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { signIn } from "../api/session";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/Field";
import { Screen } from "../ui/Layout";
import { Problem } from "../ui/Notice";

const help =
  "Your facility issues it, and it is kept until you close this tab. If you run this server, sign in with the admin key.";

export function SignIn({ wasRefused }: { wasRefused: boolean }): VNode {
  const key = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => key.current?.focus(), []);
  return (
    <div class="narrow">
      <Screen title="Sign in" subtitle="Analysis of differential methylation hybridisation microarrays.">
        <Form class="card" onSubmit={() => signIn(key.current?.value.trim() ?? "")}>
          <Field label="Key" help={help}>
            {(ids) => (
              <input
                {...ids}
                ref={key}
                type="password"
                required
                pattern="[ -~]+"
                title="A key has only plain letters, digits and signs."
                autocomplete="current-password"
              />
            )}
          </Field>
          {wasRefused && <Problem error={new Error("That key is unknown, expired or revoked.")} />}
          <div class="row">
            <Button look="primary">Sign in</Button>
          </div>
        </Form>
      </Screen>
    </div>
  );
}
