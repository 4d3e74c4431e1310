package dev.headway.auth.ldap;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.LdapSettings;
import dev.headway.internal.settings.Setting;
import java.util.List;

/** Refuses LDAP settings that are misspelt or contradict each other. */
final class LdapSettingsCheck {
  private static final String PREFIX = "user.manager.ldap.";

  private LdapSettingsCheck() {}

  /**
   * An unknown key is refused, because ignoring a misspelt key could let everybody log in or send
   * passwords unencrypted.
   */
  static void check(Settings settings) {
    List<String> known = LdapSettings.GROUP.settings().stream().map(Setting::key).toList();
    for (String key : settings.values().keySet()) {
      if (key.startsWith(PREFIX) && !known.contains(key)) {
        throw RefusedException.invalid(
            "%s is not a setting of Headway's. Correct it, or remove it.".formatted(key));
      }
    }
    if (!LdapSettings.USER_BASE.isSetIn(settings)) {
      throw refusal(LdapSettings.HOST, "needs " + LdapSettings.USER_BASE + " beside it");
    }
    boolean usesSsl = LdapSettings.USE_SSL.from(settings);
    boolean usesStartTls = LdapSettings.START_TLS.from(settings);
    if (usesSsl && usesStartTls) {
      throw refusal(LdapSettings.START_TLS, "cannot go with useSsl. Choose one");
    }
    if (LdapSettings.CERTIFICATES.isSetIn(settings) && !usesSsl && !usesStartTls) {
      throw refusal(LdapSettings.CERTIFICATES, "needs useSsl=true or startTls=true beside it");
    }
  }

  static RefusedException refusal(Setting<?> setting, String problem) {
    return RefusedException.invalid("The setting %s %s.".formatted(setting, problem));
  }
}
