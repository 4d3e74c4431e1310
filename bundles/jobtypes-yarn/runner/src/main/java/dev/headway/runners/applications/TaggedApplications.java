package dev.headway.runners.applications;

import dev.headway.runners.Runner;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Prints the ids of the YARN applications that have a tag. Before Hadoop 2.9, the {@code yarn}
 * program cannot do that.
 */
public final class TaggedApplications {
  private TaggedApplications() {}

  /** The arguments are a list of states and a list of tags, both separated by commas. */
  public static void main(String[] arguments) {
    Runner.runAndExit(() -> print(arguments[0], arguments[1]));
  }

  private static void print(String stateNames, String tagNames) throws Exception {
    EnumSet<YarnApplicationState> states = EnumSet.noneOf(YarnApplicationState.class);
    Arrays.stream(stateNames.split(",")).map(YarnApplicationState::valueOf).forEach(states::add);
    // YARN stores tags in lower case.
    List<String> tags = Arrays.asList(tagNames.toLowerCase(Locale.ROOT).split(","));
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(new YarnConfiguration());
      yarn.start();
      for (ApplicationReport application : yarn.getApplications(states)) {
        if (!Collections.disjoint(application.getApplicationTags(), tags)) {
          System.out.println(application.getApplicationId());
        }
      }
    }
  }
}
