import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Plan, Status, Task } from "../../api/types";
import { currentUrlWith, useNumber, useParameter } from "../../navigation/location";
import { StatusBadge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Facts, Meter } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Choice, Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Duration } from "../../widgets/Time";
import { Counters } from "./Counters";
import { TaskView } from "./TaskView";

const STATUSES: [Status | "", string][] = [
  ["", "Any status"],
  ["FAILED", "Failed"],
  ["RUNNING", "Running"],
  ["QUEUED", "Queued"],
  ["SUCCEEDED", "Succeeded"],
  ["KILLED", "Killed"],
];

interface Props {
  run: number;
  job: string;
  attempt: number;
  /** Those of this attempt of the job. */
  plans: Plan[];
}

export function failedTasksLink(): string {
  return currentUrlWith({ view: "tasks", task: undefined, "task-status": "FAILED", "task-search": undefined });
}

export function Tasks(props: Props): JSX.Element {
  const task = useNumber("task");
  return task === undefined ? <TaskList {...props} /> : <OneTask run={props.run} job={props.job} task={task} />;
}

function OneTask(path: { run: number; job: string; task: number }): JSX.Element {
  return (
    <Loaded resource={useGet("/runs/{run}/jobs/{job}/tasks/{task}", path, "live")}>
      {(task) => <TaskView {...path} task={task} />}
    </Loaded>
  );
}

function TaskList({ run, job, attempt, plans }: Props): JSX.Element {
  const search = useParameter("task-search");
  const status = useParameter("task-status") as Status | undefined;
  const tasks = useGet(
    "/runs/{run}/jobs/{job}/tasks",
    { run, job, attempt, search, status: status && [status], after: useParameter("task-after") },
    "live",
  );
  return (
    <>
      {plans.map((plan) => (
        <PlanSummary key={plan.startTime} plan={plan} />
      ))}
      <div class="tools">
        <Search label="Search tasks" parameter="task-search" />
        <Choice label="Task status" parameter="task-status" choices={STATUSES} />
      </div>
      <Loaded resource={tasks}>
        {({ items, next }) => (
          <>
            <TaskTable
              tasks={items}
              empty={search || status ? "No task matches." : `Attempt ${attempt} has no tasks.`}
            />
            <Pager next={next} parameter="task-after" words={["First tasks", "More tasks"]} />
          </>
        )}
      </Loaded>
    </>
  );
}

function PlanSummary({ plan }: { plan: Plan }): JSX.Element {
  const stages = plan.stages.map(({ name, percent, succeeded, tasks, failed }) => [
    name,
    <span key={name} class="meter-text">
      <Meter value={percent} of={100} label={`${succeeded} of ${tasks}`} />
      {failed > 0 && (
        <>
          , <a href={failedTasksLink()}>{failed} failed</a>
        </>
      )}
    </span>,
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

function TaskTable({ tasks, empty }: { tasks: Task[]; empty: string }): JSX.Element {
  return (
    <Table
      rows={tasks.map((task) => ({ ...task, last: task.attempts.at(-1) }))}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Task",
          cell: ({ id, stage, index, label }) => (
            <a href={currentUrlWith({ task: id })}>
              {stage} {index} <small>{label}</small>
            </a>
          ),
        },
        {
          title: "Status",
          cell: ({ status, last }) => (
            <>
              <StatusBadge status={status} /> {!last && status === "SUCCEEDED" && <small>in an earlier attempt</small>}
            </>
          ),
        },
        {
          title: "Time",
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
      empty={empty}
    />
  );
}
