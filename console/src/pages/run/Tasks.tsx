import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Plan, Task } from "../../api/types";
import { LogView } from "../../log/LogView";
import { taskLog } from "../../log/source";
import { STATUS_STYLES } from "../../model/status";
import { currentUrlWith, useNumber, useParameter } from "../../navigation/location";
import { StatusBadge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Facts, Meter } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Table } from "../../widgets/Table";
import { Duration } from "../../widgets/Time";
import { Counters } from "./Counters";

interface Props {
  run: number;
  job: string;
  plans: Plan[];
}

export function Tasks({ run, job, plans }: Props): JSX.Element {
  const tasks = useGet("/runs/{run}/jobs/{job}/tasks", { run, job, after: useParameter("after") }, "live");
  const chosen = useNumber("task");
  return (
    <Loaded resource={tasks}>
      {({ items, next }) => {
        const task = items.find(({ id }) => id === chosen);
        return task ? (
          <OneTask run={run} job={job} task={task} />
        ) : (
          <>
            {plans.map((plan) => (
              <PlanSummary key={`${plan.attempt} ${plan.startTime}`} plan={plan} />
            ))}
            <TaskTable tasks={items} />
            <Pager next={next} words={["First tasks", "More tasks"]} />
          </>
        );
      }}
    </Loaded>
  );
}

function PlanSummary({ plan }: { plan: Plan }): JSX.Element {
  const stages = plan.stages.map(({ name, percent, succeeded, tasks, failed }) => [
    name,
    <Meter
      key={name}
      value={percent}
      of={100}
      label={`${succeeded} of ${tasks}${failed > 0 ? `, ${failed} failed` : ""}`}
    />,
  ]);
  return (
    <>
      <Facts
        facts={{
          [`${plan.name}, attempt ${plan.attempt}`]: <StatusBadge status={plan.status} />,
          ...Object.fromEntries(stages),
        }}
      />
      {Object.keys(plan.counters).length > 0 && (
        <details>
          <summary>Counters</summary>
          <Counters counters={plan.counters} />
        </details>
      )}
    </>
  );
}

function TaskTable({ tasks }: { tasks: Task[] }): JSX.Element {
  return (
    <Table
      rows={tasks.map((task) => ({ ...task, last: task.attempts.at(-1) }))}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Task",
          cell: ({ id, stage, index, label }) => (
            <>
              <a href={currentUrlWith({ task: id, try: undefined })}>
                {stage} {index}
              </a>{" "}
              <small>{label}</small>
            </>
          ),
        },
        { title: "Status", cell: ({ status }) => <StatusBadge status={status} /> },
        {
          title: "Progress",
          cell: ({ last }) =>
            last &&
            (last.endTime || last.details.percent === undefined ? (
              <Duration of={last} />
            ) : (
              <Meter value={last.details.percent} of={100} label={`${last.details.percent}%`} />
            )),
        },
        { title: "Attempts", kind: "minor", cell: ({ attempts }) => attempts.length },
        { title: "Worker", kind: "minor", cell: ({ last }) => last?.worker },
      ]}
      empty="It has no tasks."
    />
  );
}

function OneTask({ run, job, task }: { run: number; job: string; task: Task }): JSX.Element {
  const chosen = useNumber("try");
  const shown = task.attempts.find(({ attempt }) => attempt === chosen) ?? task.attempts.at(-1);
  return (
    <>
      <div class="tools">
        <a class="button" href={currentUrlWith({ task: undefined, try: undefined })}>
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
