package dev.headway.tasktracker.account;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.Setting;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.os.OsAccount;
import dev.headway.tasktracker.os.Platform;
import dev.headway.tasktracker.os.ShellWords;
import dev.headway.tasktracker.os.SystemCommand;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Runs jobs as other operating-system accounts, and keeps each account from the files of the
 * others.
 *
 * <p>Everything inside a run's directory is accessible to the accounts' group through a default
 * ACL, but the directory itself is accessible only to the accounts of the run's own jobs. The
 * worker therefore never has to change permissions recursively in a tree where a job could have
 * planted links.
 */
public final class JobAccounts {

  private static final String WORKER_ACCOUNT = System.getProperty("user.name");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.@-]{0,63}");
  private static final String TRAVERSABLE = "rwx--x--x";

  /**
   * The server's environment variables that jobs of other accounts inherit. The others are private
   * to the server.
   */
  private static final Pattern INHERITED =
      Pattern.compile(
          "PATH|LANG|TZ|JAVA_HOME|KRB5_CONFIG|(LC|HADOOP|YARN|HIVE|SPARK|PYSPARK|PIG)_.*");

  private final Settings settings;
  private final boolean isOn;
  private final String group;

  /**
   * Reads the settings. The jobs of a local run always run as the user who started it, whatever the
   * home's settings say.
   */
  public JobAccounts(Settings settings) {
    this.settings = settings;
    this.isOn = settings.durable() && IsolationSettings.EXECUTE_AS_USER.from(settings);
    this.group = IsolationSettings.ACCOUNT_GROUP.from(settings);
    if (isOn && WorkerSettings.FOLDER.from(settings).normalize().startsWith(settings.home())) {
      throw RefusedException.invalid(
          "The setting %s needs %s to name a folder outside the home, which is closed to other accounts."
              .formatted(IsolationSettings.EXECUTE_AS_USER, WorkerSettings.FOLDER));
    }
  }

  /**
   * Makes the worker's folder private, because its files contain the jobs' secrets. If jobs run as
   * other accounts, they may traverse the folder but not list it.
   */
  public void secure(Path worker, Path attempts, Path runs)
      throws IOException, InterruptedException {
    if (!isOn) {
      Files.setPosixFilePermissions(worker, PosixFilePermissions.fromString("rwx------"));
      return;
    }
    if (!Files.getPosixFilePermissions(worker)
        .equals(PosixFilePermissions.fromString(TRAVERSABLE))) {
      require(SystemCommand.run("chmod", "-R", "go=", worker));
    }
    String closed = "d:u::rwx,d:g::-,d:o::-";
    require(
        SystemCommand.run(
            "setfacl",
            "-m",
            closed,
            worker,
            attempts,
            "-m",
            closed + ",d:u:" + WORKER_ACCOUNT + ":rwx,d:g:" + group + ":rwx",
            runs));
    for (Path folder : List.of(attempts, runs, worker)) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(TRAVERSABLE));
    }
  }

  private void require(SystemCommand tool) {
    if (!tool.succeeded()) {
      throw RefusedException.invalid(
          "The setting %s needs a file system with ACLs, and azkaban.group.name ('%s') to be a group. %s"
              .formatted(IsolationSettings.EXECUTE_AS_USER, group, tool.output()));
    }
  }

  /**
   * Returns whether jobs run as other accounts by default. A job type's settings can turn that off.
   */
  public boolean areInUse() {
    return isOn;
  }

  /** Returns the accounts that own these processes, other than the worker's account and root. */
  public Set<OsAccount> ownersOf(Set<Long> pids) {
    Set<OsAccount> owners = new HashSet<>();
    for (long pid : isOn ? pids : Set.<Long>of()) {
      try {
        owners.add(new OsAccount(Files.getOwner(Path.of("/proc/" + pid)).getName()));
      } catch (IOException gone) {
        // The process has exited, so it needs no signal.
      }
    }
    owners.removeAll(List.of(new OsAccount(WORKER_ACCOUNT), new OsAccount("root")));
    return owners;
  }

  /**
   * Reads a boolean setting that restricts jobs. An invalid value fails the job, so that a typo
   * cannot turn the restriction off.
   */
  public static boolean isOn(TaskContext task, Setting<Boolean> setting)
      throws InvalidJobException {
    String value = task.setting(setting.key()).or(setting::defaultValue).orElseThrow();
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new InvalidJobException(
          "The site's setting %s must be true or false, not '%s'.".formatted(setting, value));
    }
    return Boolean.parseBoolean(value);
  }

  /** Returns the account that a job runs as, or empty for the worker's own account. */
  public Optional<OsAccount> of(TaskContext task) throws InvalidJobException {
    if (!settings.durable() || !isOn(task, IsolationSettings.EXECUTE_AS_USER)) {
      return Optional.empty();
    }
    if (!isOn) {
      throw new InvalidJobException(
          "The job's type has %s=true, which must also be set in the server's conf/headway.properties."
              .formatted(IsolationSettings.EXECUTE_AS_USER));
    }
    String name = task.property("user.to.proxy").orElse("");
    List<String> forbidden =
        List.of(
            task.setting(IsolationSettings.FORBIDDEN_ACCOUNTS.key())
                .or(IsolationSettings.FORBIDDEN_ACCOUNTS::defaultValue)
                .orElseThrow()
                .split("\\s*,\\s*"));
    if (!NAME.matcher(name).matches() || name.equals(WORKER_ACCOUNT) || forbidden.contains(name)) {
      throw new InvalidJobException(
          "No job may run as '%s'. Name another account in user.to.proxy.".formatted(name));
    }
    return Optional.of(new OsAccount(name));
  }

  /**
   * Returns the server's environment variables that a job gets. They must be set explicitly,
   * because sudo passes none on.
   */
  public static Map<String, String> inheritedVariables() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    Platform.sanitiseEnvironment(variables);
    variables.keySet().removeIf(INHERITED.asMatchPredicate().negate());
    return variables;
  }

  /**
   * Gives an account access to the run's directory and the attempt's files. Call it before any of
   * the attempt's commands runs. It is synchronized because concurrent changes to one ACL would
   * overwrite each other.
   */
  public synchronized void grantAccess(OsAccount account, Path runDirectory, AttemptFiles files)
      throws InvalidJobException, IOException, InterruptedException {
    String user = "u:" + account.name() + ":";
    Files.write(files.attachment(), new byte[0]);
    SystemCommand acl =
        SystemCommand.run(
            "setfacl",
            "-x",
            "g:" + group,
            "-m",
            user + "rwx",
            runDirectory,
            "-m",
            user + "r",
            files.properties(),
            "-m",
            user + "rw",
            files.results(),
            files.attachment(),
            "-R",
            "-P",
            "-m",
            user + "rwX,d:" + user + "rwx,d:u:" + WORKER_ACCOUNT + ":rwx",
            files.createScratch(),
            "-m",
            user + "rX,d:" + user + "rx",
            Files.createDirectories(files.provided()));
    if (!acl.succeeded()) {
      throw new InvalidJobException(
          "The job cannot run as '%s': the worker's machine may have no such account. %s"
              .formatted(account.name(), acl.output().lines().findFirst().orElse("")));
    }
  }

  /**
   * Gives an account access to a folder of the worker's, and to all that is later created in it.
   */
  public synchronized void grantAccess(OsAccount account, Path folder) throws IOException {
    try {
      SystemCommand acl =
          SystemCommand.run(
              "setfacl",
              "-m",
              "u:%1$s:rwx,g::-,o::-,d:u:%1$s:rwx,d:u:%2$s:rwx,d:g::-,d:o::-"
                  .formatted(account.name(), WORKER_ACCOUNT),
              folder);
      if (!acl.succeeded()) {
        throw new IOException(
            "the worker's machine may have no account '%s'. %s"
                .formatted(account.name(), acl.output().lines().findFirst().orElse("")));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Deletes a folder in which jobs may have created files as other accounts. */
  public void erase(Path folder) throws IOException {
    if (!isOn) {
      Folders.deleteRecursively(folder);
      return;
    }
    try {
      // rm is used because, unlike Java's tree walk, it cannot be led outside the folder by a
      // process that swaps links during the deletion.
      Set<String> asked = new HashSet<>();
      for (SystemCommand rm = SystemCommand.run("rm", "-rf", folder);
          !rm.succeeded();
          rm = SystemCommand.run("rm", "-rf", folder)) {
        List<String> owners =
            SystemCommand.run("find", folder, "-type", "d", "-printf", "%u\\n")
                .output()
                .lines()
                .filter(
                    owner ->
                        NAME.matcher(owner).matches()
                            && !owner.equals(WORKER_ACCOUNT)
                            && asked.add(owner))
                .toList();
        if (owners.isEmpty()) {
          throw new IOException(rm.output());
        }
        for (String owner : owners) {
          SystemCommand.run(
              new OsAccount(owner).shell(),
              "chmod -R u+rwX,go+rwX " + ShellWords.quoted(folder.toString()));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
