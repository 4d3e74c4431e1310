package dev.headway.azkaban;

import dev.headway.core.RefusedException;
import dev.headway.http.Parameters;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.Sla;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads SLA rules from the parameters of a request. Each is {@code job,rule,H:MM,email,kill}. */
final class SlaForm {
  private static final Pattern RULE =
      Pattern.compile(
          "(?i)(.*),\\s*(\\w*)\\s*,\\s*(\\d{1,5}):(\\d{1,2})\\s*,\\s*(true|false)\\s*,\\s*(true|false)\\s*");

  private SlaForm() {}

  static Sla read(Parameters form, String name) {
    Pattern numbered = Pattern.compile(name + "\\[(\\d{1,9})]");
    Map<Integer, Sla.Rule> rules = new TreeMap<>();
    form.all()
        .forEach(
            (key, value) -> {
              Matcher number = numbered.matcher(key);
              if (number.matches()) {
                rules.put(Integer.valueOf(number.group(1)), rule(key, value));
              } else if (key.startsWith(name + "[")) {
                throw RefusedException.invalid(
                    "The parameter '%s' needs a number, as in %s[0].".formatted(key, name));
              }
            });
    return new Sla(
        List.copyOf(rules.values()),
        MailOptions.addresses(
            form.optional("slaEmails")
                .or(() -> form.optional("slaAlerters[email][recipients]"))
                .orElse("")));
  }

  private static Sla.Rule rule(String key, String text) {
    Matcher parts = RULE.matcher(text);
    if (!parts.matches()) {
      throw RefusedException.invalid(
          "The parameter '%s' must be job,rule,H:MM,email,kill, as in ,SUCCESS,1:30,true,false."
              .formatted(key));
    }
    if (!parts.group(2).matches("(?i)SUCCESS|SUCCEED|FINISH(ED)?|")) {
      throw RefusedException.invalid(
          "In the parameter '%s', the rule must be SUCCESS or FINISH, not '%s'."
              .formatted(key, parts.group(2)));
    }
    return new Sla.Rule(
        parts.group(1).strip(),
        parts.group(2).matches("(?i)SUCCESS|SUCCEED"),
        Duration.ofHours(Long.parseLong(parts.group(3)))
            .plusMinutes(Long.parseLong(parts.group(4)))
            .toMillis(),
        Boolean.parseBoolean(parts.group(5)),
        Boolean.parseBoolean(parts.group(6)));
  }
}
