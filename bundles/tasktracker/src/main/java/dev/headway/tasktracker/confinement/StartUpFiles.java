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
 * What the worker's account runs when it logs in, or lets others log in with. A mount can protect
 * only what exists, so those that would take effect if a job made them are made first, with nothing
 * in them that changes what the account's shell does.
 */
record StartUpFiles(Path account) {
  private static final Logger LOG = LoggerFactory.getLogger(StartUpFiles.class);

  private static final String COMMENT =
      "# Headway made this file, so that no job can. It is yours to edit.\n";

  private static final List<String> BASH =
      List.of(".profile", ".bashrc", ".bash_logout", ".bash_profile");
  private static final List<String> ZSH =
      List.of(".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout");
  private static final List<String> SYSTEMD =
      List.of(".config/systemd", ".config/environment.d", ".local/share/systemd");

  /** The usual start-up files of a distribution take these up if they exist. */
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

  /** Some may be missing. */
  List<Path> all() {
    return Stream.of(BASH, ZSH, SYSTEMD, OPTIONAL_FOLDERS, OTHERS)
        .flatMap(List::stream)
        .map(account::resolve)
        .toList();
  }

  /** What cannot be made here, no job can make either. */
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
      createFolder(account.resolve(".config/autostart"));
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
        .forEach(name -> createFolder(account.resolve(name)));
  }

  private String textOf(String name) {
    try {
      return Files.readString(account.resolve(name), StandardCharsets.ISO_8859_1);
    } catch (IOException missing) {
      return "";
    }
  }

  private void createFile(String name) {
    // Bash reads only the first of its three profiles that exists.
    String next = Files.exists(account.resolve(".bash_login")) ? ".bash_login" : ".profile";
    try {
      Files.writeString(
          account.resolve(name),
          switch (name) {
            case ".bash_profile" -> COMMENT + ". ~/" + next + "\n";
            // Some mail servers would take a comment for an address.
            case ".forward" -> "";
            default -> COMMENT;
          },
          StandardOpenOption.CREATE_NEW);
      LOG.info("Made {}, so that no job can.", account.resolve(name));
    } catch (IOException e) {
      // It exists, or the account cannot write there.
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
