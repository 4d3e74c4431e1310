package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;
import java.util.List;
import java.util.Optional;

/** A flow in the list of a project. */
public record FlowEntry(
    String name,
    Optional<String> description,
    @Description(FlowEntry.LOCK) Optional<String> lock,
    @Description("The flow's last ten runs, newest first.") List<RunJson> runs) {
  public static final String LOCK =
      "Present while the flow is locked: the lock's message, which may be empty.";
}
