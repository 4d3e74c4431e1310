import type { ComponentChildren, JSX } from "preact";
import type { Resource } from "../api/resource";

interface Props<T> {
  resource: Resource<T>;
  children: (value: T) => ComponentChildren;
}

/** Renders a resource once it has loaded, and until then a loading message or the error. */
export function Loaded<T>({ resource, children }: Props<T>): JSX.Element {
  if (resource.value !== undefined) {
    return <>{children(resource.value)}</>;
  }
  return resource.error ? <Alert>{resource.error}</Alert> : <p class="loading">Loading…</p>;
}

export function Alert({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="callout bad" role="alert">
      {children}
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}
