package dev.headway.cli.server;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.Leadership;
import dev.headway.runtime.Home;
import dev.headway.runtime.ProcessRoles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** A command that opens a server's store itself. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class StoreCommand extends ContextCommand {
  @Mixin CommonOptions common;
  @Mixin DatabaseOption database;

  ProcessRoles roles(Map<String, String> more) throws IOException {
    Map<String, String> values = new HashMap<>(database.values());
    values.putAll(more);
    Home home = common.home();
    return new ProcessRoles(
        context().framework(), home.settings(context().framework(), home.folder(), values));
  }

  /** Refuses a store that is not the one that the home's server has used. */
  void requireUsedStore(ProcessRoles roles) throws IOException {
    Optional<String> shared = common.home().lastDatabase();
    if (!roles.isShared() && shared.isPresent()) {
      throw RefusedException.invalid(
          "The server of %s keeps its store in %s. Give the same --db."
              .formatted(common.home().folder(), shared.get()));
    }
    if (!roles.isShared() && !Files.exists(common.home().folder().resolve("store/headway.db"))) {
      throw RefusedException.notFound(
          "No server has used %s. Name the server's home with --home."
              .formatted(common.home().folder()));
    }
  }

  /** Starts the store, and keeps the servers of a shared database out of it. */
  void startStoreAlone(ProcessRoles roles, String advice) {
    roles.startStore();
    if (roles.isShared() && !context().service(Leadership.class).tryToLead("")) {
      throw RefusedException.conflict("A server is using that database. " + advice);
    }
  }
}
