package dev.headway.internal.io;

import java.io.File;
import java.util.Optional;
import java.util.regex.Pattern;

/** Looks programs up as a shell does. */
public final class Programs {
  private Programs() {}

  /** Looks a program up on the server's PATH. */
  public static Optional<String> find(String name) {
    return find(name, System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
  }

  public static Optional<String> find(String name, String path) {
    return Pattern.compile(":")
        .splitAsStream(path)
        .map(folder -> new File(folder, name))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::getPath)
        .findFirst();
  }
}
