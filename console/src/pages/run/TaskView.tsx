import type { JSX } from "preact";
import type { Task } from "../../api/types";
import { LogView } from "../../log/LogView";
import { taskLog } from "../../log/source";
import { STATUS_STYLES } from "../../model/status";
import { currentUrlWith, useNumber } from "../../navigation/location";
import { Counters } from "./Counters";

export function TaskView({ run, job, task }: { run: number; job: string; task: Task }): JSX.Element {
  const chosen = useNumber("try");
  const shown = task.attempts.find(({ attempt }) => attempt === chosen) ?? task.attempts.at(-1);
  return (
    <>
      <div class="tools">
        <a class="button" href={currentUrlWith({ task: undefined })}>
          All tasks
        </a>
        <strong>
          {task.stage} {task.index}
        </strong>{" "}
        {task.label}
        {task.attempts.map(({ attempt, status }) => (
          <a
            key={attempt}
            class={`badge ${STATUS_STYLES[status].tone}`}
            href={currentUrlWith({ try: attempt })}
            aria-current={attempt === shown?.attempt || undefined}
          >
            Attempt {attempt}: {STATUS_STYLES[status].word}
          </a>
        ))}
      </div>
      {shown?.reason && <p class="callout wary">{shown.reason}</p>}
      {shown && Object.keys(shown.details.counters).length > 0 && (
        <details>
          <summary>Counters</summary>
          <Counters counters={shown.details.counters} />
        </details>
      )}
      {shown && <LogView source={taskLog({ run, job, task: task.id, attempt: shown.attempt })} status={shown.status} />}
    </>
  );
}
