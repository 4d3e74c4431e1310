package dev.headway.runners.metastore;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives the different spellings of a path in Hadoop's notation one name. */
final class Locations {
  private static final Pattern REMOTE =
      Pattern.compile("(?s)(?!file:)([a-zA-Z][\\w+.-]*://[^/]*)(.*)");

  private Locations() {}

  /** Returns the names of the folders that lead to the path, with the path's own name last. */
  static List<String> leadingTo(String location) throws IOException {
    Matcher remote = REMOTE.matcher(location);
    boolean isRemote = remote.matches();
    String path =
        isRemote
            ? remote.group(2)
            : new File(location.replaceFirst("^file:(?://[^/]*)?", "")).getCanonicalPath();
    List<String> names = new ArrayList<>();
    String name = isRemote ? remote.group(1) : "";
    names.add(name + "/");
    for (String part : path.split("/", -1)) {
      if (!part.isEmpty()) {
        name += "/" + part;

        names.add(name);
      }
    }
    return names;
  }
}
