package dev.headway.cli.azkaban.installation;

import dev.headway.cli.report.ImportReport;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.SettingCatalog;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.user.UsersFileContents;
import dev.headway.runtime.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Adds Azkaban's settings to a home's settings file, and copies the files that they name. */
record SettingsImport(Home home, ProjectReader reader, ImportReport report) {

  void copy(Map<String, AzkabanSetting> chosen) throws IOException, InterruptedException {
    Map<String, String> values = new TreeMap<>();
    for (Map.Entry<String, AzkabanSetting> setting : chosen.entrySet()) {
      String key = setting.getKey();
      if (SettingCatalog.find(key).orElseThrow().type().equals("path")) {
        report.attempt(
            "the file of " + key,
            () ->
                copyFile(key, setting.getValue().asPath())
                    .ifPresent(copy -> values.put(key, copy)));
      } else {
        values.put(key, setting.getValue().value());
      }
    }
    if (values.containsKey(ServerSettings.USE_TLS.key())
        && !values.containsKey(ServerSettings.KEY_STORE.key())) {
      SettingsSelection.removeTls(values);
      report.problem("TLS is left off, because it has no key store.");
    }
    reportAddress(values);
    home.writtenSettings(reader)
        .forEach(
            (key, current) -> {
              String replaced = values.remove(key);
              if (replaced != null && !replaced.equals(current.strip())) {
                report.note(
                    "The home already sets %s to another value, which is kept.".formatted(key));
              }
            });
    if (!values.isEmpty()) {
      report.change(
          "these settings to conf/headway.properties: " + String.join(", ", values.keySet()),
          () -> home.addSettings("Imported from Azkaban", values));
    }
  }

  /**
   * Returns the path of the copy in the home. A file that would keep the server from starting is
   * refused.
   */
  private Optional<String> copyFile(String key, Path file)
      throws IOException, InterruptedException {
    if (!Files.isRegularFile(file)) {
      throw RefusedException.notFound(
          "There is no file %s, so the setting is left out.".formatted(file));
    }
    String what = "the file of " + key;
    if (key.equals(UserSettings.USERS_FILE.key())) {
      what = describeUsers(file);
    } else if (key.equals(RunSettings.GLOBAL_PROPERTIES.key())) {
      what =
          "the global properties (%s)"
              .formatted(TextFormat.count(reader.readProperties(file).size(), "key"));
    }
    String target = "conf/" + file.getFileName();
    return new HomeFiles(home, report).copy(what, file, target)
        ? Optional.of(target)
        : Optional.empty();
  }

  private String describeUsers(Path file) {
    UsersFileContents contents =
        UsersFileContents.read(file, warning -> report.note(file + ": " + warning));
    Set<String> names = new TreeSet<>(contents.users().keySet());
    names.stream()
        .filter(name -> name.equals(contents.passwords().get(name)))
        .forEach(
            name ->
                report.note(
                    "The password of user %s is the user's name, so anybody can guess it. Change it in conf/%s."
                        .formatted(name, file.getFileName())));
    return "%s (%s)".formatted(TextFormat.count(names.size(), "user"), TextFormat.list(names));
  }

  private void reportAddress(Map<String, String> values) {
    Stream.of(ServerSettings.AZKABAN_TLS_PORT, ServerSettings.AZKABAN_PORT)
        .flatMap(port -> Stream.ofNullable(values.get(port.key())))
        .findFirst()
        .ifPresent(
            port ->
                report.note(
                    "The server will listen on Azkaban's port, %s, but only on 127.0.0.1. Set headway.bind to let other machines in, and headway.port while Azkaban runs on this machine."
                        .formatted(port)));
    if (values.containsKey(ServerSettings.PUBLIC_URL.key())) {
      report.note(
          "Links in mail will lead to Azkaban's address. Change %s if Headway gets another."
              .formatted(ServerSettings.PUBLIC_URL));
    }
  }
}
