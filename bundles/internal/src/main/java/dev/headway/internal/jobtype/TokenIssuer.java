package dev.headway.internal.jobtype;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TokenService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the commands with which a worker fetches and cancels the delegation tokens of a job. */
public interface TokenIssuer {
  /** The name of the file with an attempt's current tokens. */
  String FILE = "tokens";

  /**
   * Commands that run as the worker, with the site's keytab. No job can choose their programs or
   * their configuration.
   *
   * @param issue fetches new tokens, and replaces the file. It may run any number of times
   * @param cancel cancels all the tokens that were issued
   */
  record Commands(Command issue, Command cancel) {}

  /**
   * The files that the commands depend on.
   *
   * @param keytabs the files that no job may read
   * @param installations the folders that no job may change
   */
  record SiteFiles(List<Path> keytabs, List<Path> installations) {}

  /** Gives access to a pinned engine, which the worker installs before it runs the commands. */
  interface EngineSource {
    Engine get(String name) throws InvalidJobException, IOException;
  }

  /** Returns the commands. They keep their files in {@code folder}, which no job can change. */
  Commands commands(TaskContext task, Set<TokenService> services, Path folder, EngineSource engines)
      throws InvalidJobException, IOException;

  /** Returns the files to protect, given the site's settings for each job type. */
  SiteFiles siteFiles(Collection<Map<String, String>> typeSettings, Path home);
}
