import { useLayoutEffect, useState } from "preact/hooks";

/** The one owner of a piece of state. The value is replaced, never changed in place. */
export class Store<Value> {
  #value: Value;
  readonly #listeners = new Set<() => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  /** Replaces some of the value's fields. */
  update(fields: Partial<Value>): void {
    this.set({ ...this.#value, ...fields });
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/** Returns a store's value, and draws the component again whenever that changes. */
export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useState(store.value);
  useLayoutEffect(() => {
    redraw(store.value); // It may have changed since the component was drawn.
    return store.subscribe(() => redraw(store.value));
  }, [store]);
  return store.value;
}
