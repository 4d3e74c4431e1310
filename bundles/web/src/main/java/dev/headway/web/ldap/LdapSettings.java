package dev.headway.web.ldap;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import java.util.Optional;
import java.util.Set;

/** The settings that start with {@code user.manager.ldap.}, by the rest of their keys. */
record LdapSettings(Settings all) {
  static final String PREFIX = "user.manager.ldap.";

  private static final Set<String> KEYS =
      Set.of(
          "host",
          "port",
          "useSsl",
          "startTls",
          "certificates",
          "bindAccount",
          "bindPassword",
          "userBase",
          "userIdProperty",
          "emailProperty",
          "groupSearchBase",
          "groupsSearchBase",
          "embeddedGroups",
          "allowedGroups",
          "adminGroups");

  /** Passing over a misspelt key could let everybody in, or send passwords in the clear. */
  void check() {
    for (String key : all.values().keySet()) {
      if (key.startsWith(PREFIX) && !KEYS.contains(key.substring(PREFIX.length()))) {
        throw RefusedException.invalid(
            "%s is not a setting of Headway's. Correct it, or remove it.".formatted(key));
      }
    }
    if (text("userBase").isEmpty()) {
      throw refusal("host", "needs " + PREFIX + "userBase beside it");
    }
    if (flag("useSsl") && flag("startTls")) {
      throw refusal("startTls", "cannot go with useSsl. Choose one");
    }
    if (text("certificates").isPresent() && !flag("useSsl") && !flag("startTls")) {
      throw refusal("certificates", "needs useSsl=true or startTls=true beside it");
    }
  }

  Optional<String> text(String key) {
    return all.text(PREFIX + key);
  }

  boolean flag(String key) {
    return all.flag(PREFIX + key, false);
  }

  static RefusedException refusal(String key, String fault) {
    return RefusedException.invalid("The setting %s%s %s.".formatted(PREFIX, key, fault));
  }
}
