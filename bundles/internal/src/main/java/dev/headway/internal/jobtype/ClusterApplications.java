package dev.headway.internal.jobtype;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker needs to know about the applications that jobs submit to a cluster. It applies
 * to jobs of every type, since a shell command can submit one too.
 */
public interface ClusterApplications {
  /** Reads an attempt's output for its applications, progress and counters. One thread uses it. */
  interface OutputParser {
    /** Returns whether the line may have changed what is known. */
    boolean read(String line);

    /** Takes an id that an earlier worker had from {@link #live}. */
    void recall(String application);

    /** The applications that are not known to have ended. */
    Set<String> live();

    AttemptDetails details(Masks masks);
  }

  /** Kills applications on behalf of one attempt. */
  interface Killer {
    /** Kills these, and any other that has the attempt's tag. */
    void kill(Collection<String> applications) throws InterruptedException;

    /**
     * Before a retry starts, kills what the earlier attempts may have left.
     *
     * @param commands the retry's own, which have not run yet
     * @throws InvalidJobException if an application may still be running
     */
    void killEarlier(List<AttemptId> attempts, List<String> applications, List<Command> commands)
        throws InvalidJobException, InterruptedException;

    /** A sentence for each application that may still be running. */
    List<String> warnings();

    /** The applications that are now known to have ended. */
    Set<String> ended();
  }

  OutputParser newOutputParser();

  /**
   * It follows from the id alone, so that a retry on any worker knows those of the earlier
   * attempts.
   */
  String tagOf(AttemptId attempt);

  /** What to store so that the job's applications can be killed later. */
  ExternalCleanup cleanupOf(
      TaskContext task,
      List<Command> onKill,
      @Nullable String tag,
      Map<String, String> environment);

  /** The notes go to the attempt's log. */
  Killer newKiller(
      ExternalCleanup cleanup, HelperCommands commands, Settings settings, Consumer<String> notes);
}
