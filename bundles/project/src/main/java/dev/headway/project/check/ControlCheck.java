package dev.headway.project.check;

import static dev.headway.project.text.MessageText.commentAdvice;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ControlKey;
import dev.headway.internal.run.MailOptions;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.archive.ProjectText;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.substitution.SubstitutionPreview;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks the values of the keys that control a job or its flow, because a run ignores a value that
 * it cannot parse.
 */
final class ControlCheck {

  /** The job types that do not pass a job's properties to any of the project's own code. */
  private static final Set<String> WITHOUT_OWN_CODE =
      Set.of("command", "shell", "noop", "hadoopShell", "hive", "pig", "spark-sql");

  private static final Pattern READS_PROPERTIES = Pattern.compile("JOB_PROP_FILE");
  private static final int MAX_FILES_SEARCHED_FOR = 100;

  /**
   * A timeout that is not a duration, and whether the code of a job that has it may read the key
   * itself.
   */
  private record BadTimeout(String value, boolean mayBeRead) {}

  private final SubstitutionPreview preview;
  private final KeyUsage usage;
  private final ProjectText text;
  private final Findings findings;
  private final Set<Property> checkedLists = new HashSet<>();
  private final Map<Property, BadTimeout> badTimeouts = new LinkedHashMap<>();
  private final Map<String, Boolean> namedFiles = new HashMap<>();

  ControlCheck(SubstitutionPreview preview, KeyUsage usage, ProjectText text, Findings findings) {
    this.preview = preview;
    this.usage = usage;
    this.text = text;
    this.findings = findings;
  }

  /**
   * Checks all the keys that the job sees, so an invalid inherited value is not reported if the job
   * overrides it.
   */
  void check(NodeDefinition job, LayeredProperties keys) {
    for (ControlKey control : ControlKey.ALL) {
      Property property = keys.unlessBlank(control.key());
      if (property != null && (control.isSubstituted() || isLiteral(control.key(), property))) {
        resolvedValue(control.key(), keys)
            .filter(control.isValid().negate())
            .ifPresent(
                value ->
                    findings.error(
                        property.origin(),
                        "%s is %s, which cannot be read. Write %s.%s"
                            .formatted(
                                quote(control.key()),
                                quote(value),
                                value.matches("(?s)['\"].*")
                                    ? control.expectedForm() + ", without quotes"
                                    : control.expectedForm(),
                                commentAdvice(value))));
      }
    }
    KnownKeys.EMAILS.forEach(key -> checkAddresses(key, keys));
    checkForeach(keys);
    Property timeout = keys.get(KnownKeys.TIMEOUT);
    resolvedValue(KnownKeys.TIMEOUT, keys)
        .filter(ControlKey.TIMEOUT.isValid().negate())
        .ifPresent(
            value ->
                badTimeouts.merge(
                    timeout,
                    new BadTimeout(value, !WITHOUT_OWN_CODE.contains(job.type())),
                    (earlier, later) -> earlier.mayBeRead() ? earlier : later));
  }

  /**
   * Reports the invalid timeouts. Azkaban has no key 'timeout', so a project written for it may use
   * that key for its own purposes, and then gets only a warning.
   */
  void reportTimeouts() {
    boolean isOwnKey =
        !badTimeouts.isEmpty()
            && (usage.isVariable(KnownKeys.TIMEOUT) || text.has(READS_PROPERTIES));
    badTimeouts.forEach(
        (property, timeout) ->
            findings.report(
                !isOwnKey && !timeout.mayBeRead() && !isInFileOfAProgram(property),
                property.origin(),
                String.format(
                    "'timeout' is %s, which is not a duration, so it sets no time limit. Write a"
                        + " number and a unit, such as 90s or 2h. If the key is for your own"
                        + " program, rename it.%s",
                    quote(timeout.value()), commentAdvice(timeout.value()))));
  }

  private boolean isInFileOfAProgram(Property property) {
    String file = EntryPaths.nameOf(property.origin().file());
    return file.endsWith(".properties")
        && namedFiles.computeIfAbsent(
            file,
            name ->
                namedFiles.size() > MAX_FILES_SEARCHED_FOR
                    || text.has(Pattern.compile(name, Pattern.LITERAL)));
  }

  private Optional<String> resolvedValue(String key, LayeredProperties keys) {
    return preview.valueOf(key, keys).map(String::strip).filter(value -> !value.isEmpty());
  }

  private boolean isLiteral(String key, Property property) {
    boolean isLiteral = Property.isLiteral(property.value());
    if (!isLiteral) {
      findings.error(
          property.origin(),
          JobCheck.describeValue(key, property)
              + ", but this key is read before substitution. Write the value itself.");
    }
    return isLiteral;
  }

  private void checkAddresses(String key, LayeredProperties keys) {
    Property list = keys.get(key);
    // Many jobs can inherit one long list, so each list is checked only once.
    if (list == null || !checkedLists.add(list) || !isLiteral(key, list)) {
      return;
    }
    List<String> items =
        MailOptions.addresses(list.value().replaceAll("(?:^|[,;])[^,;<>]*+<([^<>]*+)>", " $1"));
    for (String address : items) {
      if (!address.matches("[^@\\h]+@[^@\\h]+")) {
        findings.error(
            list.origin(),
            String.format(
                "%s lists %s, which is not one address. Write each address in full, with"
                    + " commas between them.",
                quote(key), quote(address)));
      }
    }
  }

  private void checkForeach(LayeredProperties keys) {
    Property glob = keys.unlessBlank("headway.foreach.glob");
    if (glob != null
        && resolvedValue("headway.foreach", keys).isPresent()
        && resolvedValue("headway.foreach.glob", keys).isPresent()) {
      findings.error(
          glob.origin(),
          "The job has both 'headway.foreach' and 'headway.foreach.glob'. Keep one.");
    }
  }
}
