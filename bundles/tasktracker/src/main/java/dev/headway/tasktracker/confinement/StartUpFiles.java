package dev.headway.tasktracker.confinement;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that run when the worker's account logs in, or that let others log in as that account.
 * A mount can protect only a path that exists, so the files that would take effect if a job created
 * them are created in advance. Their content does not change the behaviour of the account's shell.
 */
record StartUpFiles(Path accountHome) {
  private static final Logger LOG = LoggerFactory.getLogger(StartUpFiles.class);

  private static final String COMMENT =
      "# Headway created this file so that no job can create it. You may edit it.\n";

  private static final List<String> BASH =
      List.of(".profile", ".bashrc", ".bash_logout", ".bash_profile");
  private static final List<String> ZSH =
      List.of(".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout");
  private static final List<String> SYSTEMD =
      List.of(".config/systemd", ".config/environment.d", ".local/share/systemd");

  /** Folders that a distribution's default start-up files use if they exist. */
  private static final List<String> OPTIONAL_FOLDERS = List.of("bin", ".local/bin", ".bashrc.d");

  private static final String ALIASES = ".bash_aliases";

  private static final List<String> OTHERS =
      List.of(
          ".ssh",
          ALIASES,
          ".bash_login",
          ".login",
          ".cshrc",
          ".tcshrc",
          ".kshrc",
          ".config/fish",
          ".config/autostart",
          ".pam_environment",
          ".xprofile",
          ".xsessionrc",
          ".forward",
          ".k5login",
          ".gitconfig",
          ".m2/settings.xml");

  /** Returns all the paths to protect, including those that do not exist. */
  List<Path> all() {
    return Stream.of(BASH, ZSH, SYSTEMD, OPTIONAL_FOLDERS, OTHERS)
        .flatMap(List::stream)
        .map(accountHome::resolve)
        .toList();
  }

  /**
   * Creates the missing files and folders. Failures are ignored, because a job cannot create a path
   * that the worker cannot.
   */
  void createMissing() {
    String shell = System.getenv().getOrDefault("SHELL", "");
    String texts = textOf(".profile") + textOf(".bashrc") + textOf(".bash_profile");
    Stream.of(BASH, shell.endsWith("zsh") ? ZSH : List.<String>of())
        .flatMap(List::stream)
        .forEach(this::createFile);
    if (Files.exists(Path.of("/usr/sbin/sendmail"))) {
      createFile(".forward");
    }
    if (Files.exists(Path.of("/etc/xdg/autostart"))) {
      createFolder(accountHome.resolve(".config/autostart"));
    }
    if (texts.contains(ALIASES)) {
      createFile(ALIASES);
    }
    Stream.of(
            List.of(".ssh"),
            OPTIONAL_FOLDERS.stream()
                .filter(name -> texts.contains("HOME/" + name) || texts.contains("~/" + name))
                .toList(),
            Files.exists(Path.of("/run/systemd/system")) ? SYSTEMD : List.<String>of())
        .flatMap(List::stream)
        .forEach(name -> createFolder(accountHome.resolve(name)));
  }

  private String textOf(String name) {
    try {
      return Files.readString(accountHome.resolve(name), StandardCharsets.ISO_8859_1);
    } catch (IOException missing) {
      return "";
    }
  }

  private void createFile(String name) {
    // Bash reads only the first of its three profile files that exists, so a new .bash_profile must
    // source the next one.
    String next = Files.exists(accountHome.resolve(".bash_login")) ? ".bash_login" : ".profile";
    try {
      Files.writeString(
          accountHome.resolve(name),
          switch (name) {
            case ".bash_profile" -> COMMENT + ". ~/" + next + "\n";
            // The file is empty, because some mail servers would read a comment as an address.
            case ".forward" -> "";
            default -> COMMENT;
          },
          StandardOpenOption.CREATE_NEW);
      LOG.info(
          "Created {}, so that confinement can protect it from jobs.", accountHome.resolve(name));
    } catch (IOException e) {
      // The file already exists, or the account cannot write there.
    }
  }

  static void createFolder(Path folder) {
    try {
      if (!Files.exists(folder)) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
    } catch (IOException e) {
      // The account cannot write there.
    }
  }
}
