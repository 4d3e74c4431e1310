package dev.headway.core.jobtype;

import dev.headway.core.task.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.osgi.annotation.versioning.ProviderType;

/** What a job type knows about the attempt that it is asked to describe. */
@ProviderType
public interface TaskContext {
  /** Which of the service's types the job has. For a site's alias, the type that it stands for. */
  String type();

  /** The job's name, without the names of the flows around it. */
  String jobName();

  /** Every property of the job, after substitution. */
  Map<String, String> properties();

  /** The value of a property that the type describes as required. */
  String required(String key);

  /** A property without the spaces around it; empty if it is missing or blank. */
  default Optional<String> property(String key) {
    return Optional.ofNullable(properties().get(key))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** The properties whose keys start with a prefix, by the rest of their keys. */
  default SortedMap<String, String> propertiesUnder(String prefix) {
    SortedMap<String, String> found = new TreeMap<>();
    properties()
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix) && key.length() > prefix.length()) {
                found.put(key.substring(prefix.length()), value);
              }
            });
    return found;
  }

  /** What the site has set for this type, in its private files. No job can change these. */
  Map<String, String> settings();

  /**
   * One of the {@link #settings}, without the spaces around it; empty if it is missing or blank.
   */
  default Optional<String> setting(String key) {
    return Optional.ofNullable(settings().get(key))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** An environment variable as the job would see it; empty if it is missing or blank. */
  Optional<String> variable(String name);

  /** Where the commands start, in the run's own copy of the project. */
  Path workingDirectory();

  /**
   * A folder of the attempt's own, for files that its commands need. It lasts through a restart of
   * the worker, as the bundle's own storage does not, and is deleted with the attempt.
   */
  Path scratchDirectory() throws IOException;

  /**
   * The site's home, for data that outlives the run. The commands can reach only what {@link
   * #allowReading} and {@link #allowWriting} name in it.
   */
  Path home();

  /**
   * Lets the commands read a file or a folder that confinement would hide. The site's settings may
   * choose it, and a job never. The server's own files stay hidden.
   */
  void allowReading(Path path);

  /** The same for a folder that they may change too. It is made if it is missing. */
  void allowWriting(Path folder) throws IOException;

  /**
   * Opens a file unless it is hidden from the job. A job type runs in the worker, which can read
   * the server's files, so it must use this for every file that a job has named or can replace.
   */
  InputStream open(Path file) throws IOException;

  /** The Java runtime that engines and users' classes run on. */
  Path javaHome() throws InvalidJobException;

  /**
   * One of Headway's pinned engines. Its files may not be there yet: the worker fetches them before
   * the first command starts.
   */
  Engine engine(String name) throws InvalidJobException, IOException;

  /**
   * A tag for the YARN applications that the commands submit. Once it has been asked for, a kill
   * looks for applications with this tag, besides those that the output names as submitted.
   */
  String yarnTag();

  /** Adds a command that cleans up outside work, once a kill has ended the attempt's processes. */
  void onKill(Command command);

  /** Adds a warning to the attempt's log. */
  void warn(String message);

  /** Empty unless the attempt is at a task of a plan that its type has made. */
  Optional<TaskPlace> place();

  /**
   * Has the plan's tasks run. The attempt ends as the plan does, and needs no commands of its own.
   */
  void plan(Plan plan) throws IOException;

  /**
   * Opens the folder of files through which the attempt's processes make plans, report progress and
   * hear from the JobTracker.
   */
  Path mailbox() throws IOException;
}
