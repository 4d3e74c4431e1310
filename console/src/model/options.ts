import type { Options, SlaRule } from "../api/types";

export type FailureAction = NonNullable<Options["failureAction"]>;
export type Concurrency = NonNullable<Options["concurrency"]>;

export const FAILURE_ACTIONS: Record<FailureAction, string> = {
  FINISH_CURRENTLY_RUNNING: "Finish what is running",
  FINISH_ALL_POSSIBLE: "Finish all that is possible",
  CANCEL_ALL: "Kill everything",
};

export const CONCURRENCY: Record<Concurrency, string> = {
  SKIP: "Skip: do not start",
  QUEUE: "Queue: wait for it",
  IGNORE: "Ignore: run beside it",
  PIPELINE: "Pipeline: follow it",
};

/** What a job of a pipelined run waits for, by level. */
export const PIPELINE_LEVELS: Record<string, string> = {
  1: "The same job of that run",
  2: "That job and its children",
  3: "The whole run",
};

export function describeDefaultAction(action: FailureAction): string {
  return `As the flow says, or else ${FAILURE_ACTIONS[action].toLowerCase()}`;
}

export function describeSla({ job, within, needsSuccess = true, alerts = true, kills }: SlaRule): string {
  const outcomes = [alerts && "alert", kills && "kill"].filter(Boolean).join(" and ");
  return `${job ?? "The run"} must ${needsSuccess ? "succeed" : "end"} within ${within}${outcomes && `, or else ${outcomes}`}`;
}

export function describeBreach({ job, within, needsSuccess = true }: SlaRule): string {
  return `It has broken an SLA: ${job ?? "the run"} had to ${needsSuccess ? "succeed" : "end"} within ${within}.`;
}

/** Returns the options other than the parameters in words, by label. One that is not set is empty. */
export function describeOptions(options: Options): Record<string, string | undefined> {
  const { failureAction, defaultFailureAction, concurrency, pipelineLevel = 1 } = options;
  return {
    SLAs: options.slas?.map(describeSla).join("; "),
    "SLA alerts to": options.slaEmails?.join(", "),
    "When a job fails": failureAction
      ? FAILURE_ACTIONS[failureAction]
      : defaultFailureAction && describeDefaultAction(defaultFailureAction),
    "If a run is in progress": concurrency && CONCURRENCY[concurrency],
    "Each job waits for": concurrency === "PIPELINE" ? PIPELINE_LEVELS[pipelineLevel] : undefined,
    "Jobs left out": options.disabled?.join(", "),
    "Mail on failure": describeRecipients(options.failureEmails),
    "Mail on success": describeRecipients(options.successEmails),
    "Failure mail": options.mailOnFirstFailure === false ? "Only when the run has ended" : undefined,
  };
}

/** An empty list stops the mail, and no list leaves it to the flow. */
export const NOBODY = "nobody";

export function describeRecipients(list: string[] | undefined): string | undefined {
  return list && (list.join(", ") || NOBODY);
}

/** Returns the parameters together with the keys that are set for single jobs. */
export function keysOf({ parameters, nodeProperties = {} }: Options): Record<string, string> {
  const ofNodes = Object.entries(nodeProperties).flatMap(([node, pairs]) =>
    Object.entries(pairs).map(([key, value]) => [`${key} (in ${node})`, value]),
  );
  return { ...parameters, ...Object.fromEntries(ofNodes) };
}
