package dev.headway.jobtypes.yarn;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.worker.AttemptId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Finds and kills the applications that jobs submit to YARN. */
@Component
public final class YarnApplications implements ClusterApplications {
  static final Pattern ID = Pattern.compile("application_\\d+_\\d+");

  private static final String KILL_KEY = "yarn.kill.version";
  private static final List<String> VARIABLE_PREFIXES =
      List.of("HADOOP_", "YARN_", "KRB5", "JAVA_HOME");

  private final Engines engines;

  @Activate
  public YarnApplications(@Reference Engines engines) {
    this.engines = engines;
  }

  static String tag(AttemptId attempt) {
    return "headway_attempt_" + attempt;
  }

  @Override
  public String tagOf(AttemptId attempt) {
    return tag(attempt);
  }

  @Override
  public OutputParser newOutputParser() {
    return new HadoopOutputParser();
  }

  @Override
  public ExternalCleanup cleanupOf(
      TaskContext task,
      List<Command> onKill,
      @Nullable String tag,
      Map<String, String> environment) {
    boolean kills =
        !task.property(KILL_KEY).or(() -> task.setting(KILL_KEY)).orElse("").equals("disabled");
    Map<String, String> needed = new HashMap<>(environment);
    needed
        .keySet()
        .removeIf(
            name -> !name.equals("PATH") && VARIABLE_PREFIXES.stream().noneMatch(name::startsWith));
    return new ExternalCleanup(onKill, kills, tag, needed);
  }

  @Override
  public Killer newKiller(
      ExternalCleanup cleanup, HelperCommands commands, Settings settings, Consumer<String> notes) {
    return new YarnKiller(cleanup, commands, engines, settings, notes);
  }
}
