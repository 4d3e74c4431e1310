package dev.headway.tasktracker.confinement;

import dev.headway.core.worker.Confinement;
import dev.headway.tasktracker.files.BundledScripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The copy of {@code confine.pl} and its modules that is installed in the worker's folder. */
record ConfineScript(Path folder) {
  /**
   * An absolute path, because a job might be able to change the modules of another Perl on the
   * PATH.
   */
  private static final String PERL = "/usr/bin/perl";

  /** The architectures whose system call numbers {@code Linux.pm} lists. */
  private static final Set<String> ARCHITECTURES = Set.of("amd64", "aarch64", "riscv64");

  private static final String SCRIPT = "confine.pl";
  private static final List<String> FILES =
      List.of("Linux.pm", "Mounts.pm", "Namespaces.pm", "Landlock.pm", SCRIPT);

  /**
   * Returns a sentence that names a requirement of the script which this machine does not meet, if
   * there is one.
   */
  static Optional<String> unmetRequirement() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return Optional.of("It needs Linux.");
    }
    if (!ARCHITECTURES.contains(System.getProperty("os.arch"))) {
      return Optional.of("It needs an x86-64, 64-bit Arm or RISC-V processor.");
    }
    return Files.isExecutable(Path.of(PERL))
        ? Optional.empty()
        : Optional.of("It needs " + PERL + ".");
  }

  static ConfineScript install(Path worker) throws IOException {
    Path folder = Files.createDirectories(worker.resolve("confinement"));
    for (String name : FILES) {
      BundledScripts.install(ConfineScript.class, folder.resolve(name));
    }
    return new ConfineScript(folder);
  }

  /** Returns the arguments to put before a command so that it runs through the script. */
  List<String> prefixArguments(Confinement.Kind mechanism, Path project, List<String> rules) {
    // Without PERL_BADLANG, Perl would warn in every job's log about a locale that is not
    // installed.
    List<String> words =
        new ArrayList<>(
            List.of(
                "/usr/bin/env",
                "PERL_BADLANG=0",
                PERL,
                "-I" + folder,
                folder.resolve(SCRIPT).toString(),
                mechanism.name().toLowerCase(Locale.ROOT),
                System.getProperty("os.arch"),
                project.toString()));
    words.addAll(rules);
    words.add("--");
    return words;
  }
}
