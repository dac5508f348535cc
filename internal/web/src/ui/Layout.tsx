import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId } from "preact/hooks";

interface ScreenProps {
  title: string;
  /** Links to the screens above this one. */
  trail?: ComponentChildren;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Screen({ title, trail, subtitle, actions, children }: ScreenProps): VNode {
  useEffect(() => {
    document.title = `${title} · dmh`;
  }, [title]);
  return (
    <>
      {trail && (
        <nav class="trail" aria-label="Trail">
          {trail}
        </nav>
      )}
      <div class="heading">
        <div>
          <h1>{title}</h1>
          {subtitle && <p class="quiet">{subtitle}</p>}
        </div>
        <div class="row">{actions}</div>
      </div>
      {children}
    </>
  );
}

export function Section({ title, actions, children }: Pick<ScreenProps, "title" | "actions" | "children">): VNode {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div class="heading">
        <h2 id={id}>{title}</h2>
        <div class="row">{actions}</div>
      </div>
      {children}
    </section>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
