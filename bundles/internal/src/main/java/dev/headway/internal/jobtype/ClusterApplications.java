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
    /** Parses one line of output. Returns whether the details may have changed. */
    boolean read(String line);

    /** Adds an application id that {@link #live} returned before the worker restarted. */
    void addLiveApplication(String application);

    /** The applications that are not known to have ended. */
    Set<String> live();

    AttemptDetails details(Masks masks);
  }

  /** Kills applications on behalf of one attempt. */
  interface Killer {
    /** Kills the listed applications, and any other that has the attempt's tag. */
    void kill(Collection<String> applications) throws InterruptedException;

    /**
     * Before a retry starts, kills the applications that earlier attempts may have left running.
     *
     * @param commands the retry's commands, which have not run yet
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
   * Returns the tag of an attempt's applications. It depends only on the attempt's id, so a retry
   * on any worker can derive the tags of the earlier attempts.
   */
  String tagOf(AttemptId attempt);

  /** Returns what must be stored with an attempt so that its applications can be killed later. */
  ExternalCleanup cleanupOf(
      TaskContext task,
      List<Command> onKill,
      @Nullable String tag,
      Map<String, String> environment);

  /** Creates a killer. The notes that it produces go to the attempt's log. */
  Killer newKiller(
      ExternalCleanup cleanup, HelperCommands commands, Settings settings, Consumer<String> notes);
}
