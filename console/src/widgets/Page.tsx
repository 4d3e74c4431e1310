import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

interface PageProps {
  title: string;
  /** The breadcrumbs. */
  breadcrumbs?: [title: string, address: string][];
  badge?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, breadcrumbs = [], badge, actions, children }: PageProps): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Headway`;
  }, [title]);
  return (
    <>
      <header class="page-head">
        <div class="titles">
          {breadcrumbs.map(([name, address]) => (
            <a key={address} class="crumb" href={address}>
              {name}
            </a>
          ))}
          <h1>{title}</h1>
          {badge}
        </div>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, count, actions, children }: SectionProps): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>
          {title} {count ? <span class="count">{count.toLocaleString()}</span> : null}
        </h2>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** Labelled values in a line. Those that are not set are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([label, value]) =>
        value ? (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}

export function Meter({ value, of, label }: { value: number; of: number; label: string }): JSX.Element {
  return (
    <span class="meter">
      <progress value={value} max={Math.max(1, of)} aria-label={label} /> {label}
    </span>
  );
}
