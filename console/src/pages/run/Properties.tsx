import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useGet } from "../../api/resource";
import { containsText } from "../../format/text";
import { Loaded } from "../../widgets/Loaded";
import { Table } from "../../widgets/Table";

/** Headway sets dozens of these for every job, and they would bury the project's own. */
const GENERATED = /^(azkaban|headway)\./;

export function Properties(name: { run: number; job: string; attempt: number }): JSX.Element {
  const resolved = useGet("/runs/{run}/jobs/{job}/properties", name);
  const [filter, setFilter] = useState("");
  return (
    <Loaded resource={resolved}>
      {({ properties, note }) => (
        <>
          {note && <p class="callout wary">{note}</p>}
          <div class="tools">
            <input
              type="search"
              aria-label="Filter properties"
              placeholder="Filter properties"
              value={filter}
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          </div>
          <Table
            rows={properties
              .filter(({ key, value, origin }) => containsText(`${key}\n${value}\n${origin}`, filter))
              .sort((one, other) => Number(GENERATED.test(one.key)) - Number(GENERATED.test(other.key)))}
            keyOf={({ key }) => key}
            columns={[
              { title: "Key", cell: ({ key }) => <code>{key}</code> },
              {
                title: "Value",
                cell: ({ value, written, fault }) => (
                  <>
                    {fault ? <span class="badge bad">{fault}</span> : <code class="value">{value}</code>}
                    {written !== value && (
                      <small class="value">
                        written as <code>{written}</code>
                      </small>
                    )}
                  </>
                ),
              },
              { title: "From", cell: ({ origin }) => <small>{origin}</small> },
            ]}
            empty={properties.length > 0 ? "No property matches the filter." : "There are none to show."}
          />
        </>
      )}
    </Loaded>
  );
}
