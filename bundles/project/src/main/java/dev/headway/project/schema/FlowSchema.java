package dev.headway.project.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.notice.Notifier;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.internal.run.FailureAction;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.keys.GeneratedKeys;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.parameter.DeclarationReader;
import dev.headway.project.parameter.ValueForm;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * Builds the JSON Schema of {@code .flow} files. The fixed part is the resource {@code
 * flow.schema.json}. This class adds what depends on the site's job types, and what is declared
 * elsewhere in the code. The schema is in draft 7, which all editors support.
 */
public final class FlowSchema {

  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  /** Matches a value that is known only after substitution, and the empty value. */
  private static final String NOT_LITERAL = "\\$[{(]|^$";

  private final JsonObject schema;
  private final Map<String, JobTypeDescription> types = new TreeMap<>();

  /** The channels are those of the notifications that plug-ins add. */
  public FlowSchema(Collection<JobTypeDescription> jobTypes, Set<String> channels) {
    jobTypes.forEach(type -> types.putIfAbsent(type.name(), type));
    schema =
        JsonParser.parseString(
                Uncheck.get(
                    () ->
                        IOUtils.toString(
                            requireNonNull(FlowSchema.class.getResource("flow.schema.json")),
                            UTF_8)))
            .getAsJsonObject();
    addParameters();
    addFailureActions();
    addPrefixedKeys(channels);
    addJobTypes();
  }

  public String toJson() {
    return GSON.toJson(schema) + "\n";
  }

  private void addParameters() {
    define(
        "parameterName",
        object(
            "pattern",
            whole(DeclarationReader.NAME),
            "not",
            object("pattern", whole(DeclarationReader.RESERVED_NAME))));
    at("parameter", "properties", "type")
        .add(
            "enum",
            GSON.toJsonTree(
                Stream.of(ParameterDefinition.Type.values())
                    .map(ParameterDefinition.Type::label)
                    .toList()));
    addDefault(ParameterDefinition.Type.INTEGER, "integer", whole(ValueForm.INTEGER));
    addDefault(ParameterDefinition.Type.NUMBER, "number", whole(ValueForm.NUMBER));
    addDefault(ParameterDefinition.Type.BOOLEAN, "boolean", whole("true|false"));
    addDefault(ParameterDefinition.Type.DATE, "null", whole(ValueForm.DATE));
    addDefault(ParameterDefinition.Type.DATETIME, "null", whole(ValueForm.DATETIME));
    addDefault(ParameterDefinition.Type.SECRET, "null", "\\$\\{secret\\.");
  }

  private void addDefault(ParameterDefinition.Type type, String jsonType, String pattern) {
    addRule(
        "parameter",
        type.label(),
        object(
            "properties",
            object(
                "default",
                object(
                    "type",
                    Stream.of("string", jsonType, "null").distinct().toList(),
                    "pattern",
                    pattern + "|" + NOT_LITERAL))));
  }

  /** A pattern of JSON Schema cannot ignore case, so each letter is given in both. */
  private void addFailureActions() {
    String names =
        Stream.of(FailureAction.values())
            .flatMap(action -> Stream.of(action.name(), action.requestName()))
            .collect(Collectors.joining("|"));
    JsonObject key = at("flowKeys", "properties", FailureAction.CONFIG_KEY);
    key.addProperty(
        "pattern",
        "^\\s*("
            + Pattern.compile("[A-Za-z]")
                .matcher(names)
                .replaceAll(
                    letter ->
                        "["
                            + letter.group().toUpperCase(Locale.ROOT)
                            + letter.group().toLowerCase(Locale.ROOT)
                            + "]")
            + ")?\\s*$");
    key.addProperty(
        "patternErrorMessage", "Write finishCurrent, finishPossible or cancelImmediately.");
  }

  private void addPrefixedKeys(Set<String> channels) {
    Set<String> keys = new TreeSet<>(KnownKeys.prefixed());
    keys.addAll(GeneratedKeys.ALL);
    channels.forEach(channel -> keys.add(Notifier.PREFIX + channel));
    JsonObject ofFlow = at("flowKeys", "properties");
    keys.stream()
        .filter(key -> Notifier.isChannel(key) && !ofFlow.has(key))
        .forEach(
            key ->
                ofFlow.add(
                    key,
                    object("description", "Where this channel sends the report of each run.")));
    define(
        "prefixedKey",
        object(
            "pattern",
            whole(
                Stream.concat(
                        keys.stream().map(FlowSchema::escaped),
                        types.values().stream().flatMap(FlowSchema::keyPatterns))
                    .filter(pattern -> pattern.startsWith(escaped(KnownKeys.PREFIX)))
                    .collect(Collectors.joining("|"))),
            "patternErrorMessage",
            "Headway has no such key."));
  }

  private void addJobTypes() {
    List<String> requiredKeys =
        types.values().stream().flatMap(FlowSchema::requiredKeys).distinct().toList();
    define(
        "withRequiredKey",
        requiredKeys.isEmpty() ? object("not", object()) : withAnyOf(requiredKeys));
    // Like an upload, a server with no worker knows no type, and accepts any.
    if (types.isEmpty()) {
      return;
    }
    Map<String, String> summaries = new LinkedHashMap<>();
    types.forEach((name, type) -> summaries.put(name, type.summary()));
    summaries.put(NodeDraft.FLOW_TYPE, "An embedded flow, with nodes of its own.");
    at("node", "properties", "type").add("enum", GSON.toJsonTree(summaries.keySet()));
    at("node", "properties", "type").add("enumDescriptions", GSON.toJsonTree(summaries.values()));
    for (JobTypeDescription type : types.values()) {
      addRule("node", type.name(), object("properties", object("config", keysOf(type))));
      List<String> required = requiredKeys(type).toList();
      if (!required.isEmpty()) {
        addRule(
            "completeNode",
            type.name(),
            object(
                "required",
                List.of("config"),
                "properties",
                object("config", withAnyOf(required))));
      }
    }
  }

  private static JsonObject keysOf(JobTypeDescription type) {
    JsonObject single = new JsonObject();
    JsonObject families = new JsonObject();
    for (PropertyDescription property : type.properties()) {
      JsonObject description =
          object("description", (property.required() ? "Required. " : "") + property.summary());
      KnownKeys.familyOf(property.key())
          .ifPresentOrElse(
              prefix -> families.add("^" + escaped(prefix), description),
              () -> single.add(property.key(), description));
    }
    JsonObject keys = object("properties", single, "patternProperties", families);
    if (type.isStrict()) {
      keys.add(
          "propertyNames",
          object(
              "pattern",
              whole(
                  Stream.of(
                          keyPatterns(type),
                          KnownKeys.CONTROLS.stream().map(FlowSchema::escaped),
                          Stream.of(KnownKeys.SHARED_KEYS.pattern()))
                      .flatMap(patterns -> patterns)
                      .collect(Collectors.joining("|"))),
              "patternErrorMessage",
              "A job of type %s does not read this key.".formatted(type.name())));
    }
    return keys;
  }

  private static Stream<String> keyPatterns(JobTypeDescription type) {
    return type.properties().stream()
        .map(PropertyDescription::key)
        .map(
            key ->
                KnownKeys.familyOf(key)
                    .map(prefix -> escaped(prefix) + ".*")
                    .orElseGet(() -> escaped(key)));
  }

  /** A connection is left out, because projects often name it once, in their defaults. */
  private static Stream<String> requiredKeys(JobTypeDescription type) {
    return type.properties().stream()
        .filter(PropertyDescription::required)
        .map(PropertyDescription::key)
        .filter(key -> !key.equals(ConnectionSettings.KEY));
  }

  private static JsonObject withAnyOf(List<String> keys) {
    return object(
        "type",
        "object",
        "anyOf",
        keys.stream()
            .map(
                key ->
                    object(
                        "required",
                        List.of(key),
                        "properties",
                        object(key, object("not", object("enum", List.of(""))))))
            .toList());
  }

  /** Adds a rule to a definition, for the objects whose member {@code type} has the value. */
  private void addRule(String definition, String type, JsonObject rule) {
    at(definition)
        .getAsJsonArray("allOf")
        .add(
            object(
                "if",
                object(
                    "required",
                    List.of("type"),
                    "properties",
                    object("type", object("const", type))),
                "then",
                rule));
  }

  private void define(String name, JsonObject definition) {
    at().add(name, definition);
  }

  /** Returns the object at a path below the schema's definitions. */
  private JsonObject at(String... path) {
    JsonObject object = schema.getAsJsonObject("definitions");
    for (String name : path) {
      object = object.getAsJsonObject(name);
    }
    return object;
  }

  private static JsonObject object(Object... namesAndValues) {
    JsonObject object = new JsonObject();
    for (int index = 0; index < namesAndValues.length; index += 2) {
      object.add((String) namesAndValues[index], GSON.toJsonTree(namesAndValues[index + 1]));
    }
    return object;
  }

  private static String whole(String pattern) {
    return "^(" + pattern + ")$";
  }

  /** Java's own quoting uses a syntax that the JavaScript of editors lacks. */
  private static String escaped(String text) {
    return text.replaceAll("[\\\\^$.*+?()\\[\\]{}|]", "\\\\$0");
  }
}
