package dev.headway.cli.azkaban.installation;

import dev.headway.cli.report.ImportReport;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.LdapSettings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.Setting;
import dev.headway.internal.settings.SettingCatalog;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the settings of Azkaban that apply to Headway, and reports the others. Values are never
 * reported, as some are passwords.
 */
record SettingsSelection(ImportReport report) {
  /**
   * The settings that only an executor reads. A web server's file often has stale values for them.
   */
  private static final Set<String> OF_EXECUTORS =
      Stream.of(
              RunSettings.GLOBAL_PROPERTIES,
              RunSettings.MAX_JOBS_PER_RUN,
              RunSettings.PARAMETERS_OVERRIDE_JOBS,
              IsolationSettings.RESTRICT_PROXY_USERS)
          .map(Setting::key)
          .collect(Collectors.toSet());

  private static final List<Setting<?>> OF_TLS =
      List.of(
          ServerSettings.KEY_STORE,
          ServerSettings.KEY_STORE_PASSWORD,
          ServerSettings.KEY_PASSWORD,
          ServerSettings.AZKABAN_TLS_PORT);

  Map<String, AzkabanSetting> choose(List<AzkabanInstallation> installations) {
    Map<String, AzkabanSetting> chosen = new TreeMap<>();
    Set<String> unused = new TreeSet<>();
    for (AzkabanInstallation installation : installations) {
      installation
          .values()
          .forEach(
              (key, value) -> {
                if (SettingCatalog.find(key).isEmpty()) {
                  unused.add(key);
                } else {
                  chosen.merge(
                      key,
                      new AzkabanSetting(value, installation.folder()),
                      (earlier, later) -> prefer(key, earlier, later));
                }
              });
      checkUserManager(installation);
    }
    if (!unused.isEmpty()) {
      report.note(
          "These settings have no meaning in Headway, and are not copied: "
              + String.join(", ", unused)
              + ".");
    }
    chosen.entrySet().removeIf(setting -> !isValid(setting.getKey(), setting.getValue()));
    chooseTls(chosen);
    if (isTrue(chosen.remove(IsolationSettings.EXECUTE_AS_USER.key()))) {
      report.problem(
          "execute.as.user is not copied, because the server would not start with it alone. Follow the guide \"Run jobs as other accounts\".");
    }
    return chosen;
  }

  private AzkabanSetting prefer(String key, AzkabanSetting earlier, AzkabanSetting later) {
    AzkabanSetting preferred = OF_EXECUTORS.contains(key) ? later : earlier;
    if (!earlier.value().equals(later.value())) {
      report.note(
          "The installations differ in %s. The value is taken from %s."
              .formatted(key, preferred.installation()));
    }
    return preferred;
  }

  private void checkUserManager(AzkabanInstallation installation) {
    String manager = installation.values().getOrDefault("user.manager.class", "XmlUserManager");
    if (!manager.endsWith("XmlUserManager")
        && !installation.values().containsKey(LdapSettings.HOST.key())) {
      report.problem(
          "Azkaban gets its users from the plug-in %s, which Headway cannot load. Set up LDAP, or add the users with 'headway users'."
              .formatted(manager));
    }
  }

  private boolean isValid(String key, AzkabanSetting setting) {
    try {
      SettingCatalog.find(key)
          .orElseThrow()
          .from(
              new Settings(
                  setting.installation(),
                  setting.installation(),
                  false,
                  Clock.systemUTC(),
                  Map.of(key, setting.value())));
      return true;
    } catch (RefusedException refusal) {
      report.problem(refusal.getMessage() + " It is not copied.");
      return false;
    }
  }

  /** Azkaban serves TLS unless it is told not to, and Headway only if it is told to. */
  private static void chooseTls(Map<String, AzkabanSetting> chosen) {
    Optional.ofNullable(chosen.get(ServerSettings.KEY_STORE.key()))
        .ifPresent(
            keyStore ->
                chosen.putIfAbsent(
                    ServerSettings.USE_TLS.key(),
                    new AzkabanSetting("true", keyStore.installation())));
    if (!isTrue(chosen.get(ServerSettings.USE_TLS.key()))) {
      removeTls(chosen);
    }
  }

  static void removeTls(Map<String, ?> settings) {
    OF_TLS.forEach(setting -> settings.remove(setting.key()));
    settings.remove(ServerSettings.USE_TLS.key());
  }

  private static boolean isTrue(@Nullable AzkabanSetting setting) {
    return setting != null && Boolean.parseBoolean(setting.value());
  }
}
