package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tracks the state of a driver's Kubernetes pod from the output of {@code spark-submit}. */
final class PodStateParser implements DriverStateParser {
  private static final Pattern PHASE =
      Pattern.compile("\\bphase: (Pending|Running|Succeeded|Failed|Unknown)\\b");
  private static final Pattern DETAIL =
      Pattern.compile("^\\s+((?:exit code|termination reason): \\w+)");

  private final String pod;
  private final Set<String> details = new LinkedHashSet<>();
  private String phase = "";

  PodStateParser(String pod) {
    this.pod = pod;
  }

  @Override
  public void read(String line) {
    Matcher newPhase = PHASE.matcher(line);
    // Two threads print the pod's phase, so an earlier phase can appear after the final one.
    if (newPhase.find() && !phase.equals("Succeeded") && !phase.equals("Failed")) {
      phase = newPhase.group(1);
    }
    Matcher detail = DETAIL.matcher(line);
    if (detail.find()) {
      details.add(detail.group(1));
    }
  }

  @Override
  public boolean isSubmitted() {
    return !phase.isEmpty();
  }

  @Override
  public void requireSuccess() throws JobFailure {
    if (phase.equals("Failed")) {
      throw new JobFailure(
          "The driver's pod "
              + pod
              + " failed"
              + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")")
              + ". Its log has the cause.");
    }
    if (!phase.equals("Succeeded")) {
      throw new JobFailure(
          "The driver's pod "
              + pod
              + " was not seen to finish. It was deleted, or is still running.");
    }
  }
}
