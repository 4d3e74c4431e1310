import type { JSX } from "preact";
import { PROJECTS } from "../../navigation/links";
import { Page } from "../../widgets/Page";
import { FlowFilters, FlowList } from "./FlowList";

export function FlowsPage(): JSX.Element {
  return (
    <Page title="Flows" actions={<FlowFilters />}>
      <div class="card">
        <FlowList
          empty={
            <>
              There is no flow that you can see. <a href={`${PROJECTS}&form=upload`}>Upload a zip of your flows</a> to
              begin.
            </>
          }
        />
      </div>
    </Page>
  );
}
