package dev.headway.console;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Map;

/**
 * Turns the console's sources into the files that the web bundle serves. esbuild is one binary, so
 * this needs no Node.js.
 */
public final class Bundler {
  private Bundler() {}

  /** The arguments are the console's folder and the output folder. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path console = Path.of(arguments[0]);
    Path output = Files.createDirectories(Path.of(arguments[1]));
    LockedPackages packages = new LockedPackages(console);
    StringBuilder licences = new StringBuilder();
    for (String library : packages.libraries()) {
      try (DirectoryStream<Path> texts =
          Files.newDirectoryStream(packages.fetch(library), "{LICENSE,license}*")) {
        for (Path text : texts) {
          licences
              .append("== ")
              .append(library)
              .append("\n\n")
              .append(Files.readString(text))
              .append('\n');
        }
      }
    }
    Files.writeString(output.resolve("licences.txt"), licences);
    Files.copy(
        console.resolve("src/icon.svg"),
        output.resolve("icon.svg"),
        StandardCopyOption.REPLACE_EXISTING);
    Process esbuild =
        new ProcessBuilder(
                packages.fetch("@esbuild/" + platform()).resolve("bin/esbuild").toString(),
                "main=src/main.tsx",
                "layout=src/graph/layoutWorker.ts",
                "plot=src/charts/plot.ts",
                "--bundle",
                "--minify",
                "--format=esm",
                "--log-level=warning",
                "--outdir=" + output)
            .directory(console.toFile())
            .inheritIO()
            .start();
    if (esbuild.waitFor() != 0) {
      throw new IOException("The console's sources could not be bundled.");
    }
  }

  /** Returns the platform as npm names it, such as linux-x64. */
  static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return (system.startsWith("mac") ? "darwin" : system)
        + "-"
        + Map.of("amd64", "x64", "x86_64", "x64", "aarch64", "arm64", "ppc64le", "ppc64")
            .getOrDefault(processor, processor);
  }
}
