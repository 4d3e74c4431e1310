package dev.headway.runners.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import dev.headway.runners.ScriptText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs before a site's {@code bin/hive}, and fails the job if Hive would silently misread the
 * script: if it uses an unset variable, or has bytes that are not UTF-8.
 */
public final class HiveScriptCheck {
  private HiveScriptCheck() {}

  /**
   * The arguments are the file that holds a {@link HiveRequest}, the path at which to write a copy
   * of the script for Hive, and the installation's folders in which Hive looks for a {@code
   * .hiverc}.
   */
  public static void main(String[] arguments) {
    Runner.runAndExit(
        () ->
            run(
                HiveRequest.read(Paths.get(arguments[0])),
                Paths.get(arguments[1]),
                Stream.concat(
                        Arrays.stream(arguments).skip(2),
                        Stream.of(System.getProperty("user.home")))
                    .map(folder -> Paths.get(folder, ".hiverc"))
                    .filter(Files::isReadable)
                    .collect(Collectors.toList())));
  }

  static void run(HiveRequest request, Path copy, List<Path> startUpFiles)
      throws IOException, JobFailure {
    ParsedHiveScript script =
        ParsedHiveScript.readForCommandLine(
            startUpFiles, request.script(), request.scriptName(), request.variables());
    for (Map.Entry<String, HiveStatement> use : script.unsetVariables().entrySet()) {
      if (!HiveVariables.mayBeSetBySite(use.getKey())) {
        throw use.getValue().failure(HiveVariables.unsetMessage(use.getKey()));
      }
    }
    Files.write(copy, ScriptText.wellFormed(ScriptText.read(request.script())).getBytes(UTF_8));
  }
}
