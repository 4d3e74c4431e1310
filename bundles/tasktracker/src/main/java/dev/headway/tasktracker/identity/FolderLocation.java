package dev.headway.tasktracker.identity;

import dev.headway.internal.io.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Identifies the physical location of a worker's folder, which differs for a copy of the folder.
 *
 * @param machine the id that the operating system was given at its installation, if it has one
 * @param device the file system's device number, which can change at a reboot
 */
record FolderLocation(
    String machine, String boot, String host, String device, String inode, String path) {
  static FolderLocation of(Path folder, String boot) throws IOException {
    return new FolderLocation(
        firstLine("/etc/machine-id", ""),
        boot,
        // The host name is read from the kernel, because a DNS lookup of an unknown host can take
        // seconds.
        firstLine("/proc/sys/kernel/hostname", "localhost"),
        String.valueOf(Files.getAttribute(folder, "unix:dev")),
        String.valueOf(Files.getAttribute(folder, "unix:ino")),
        folder.toString());
  }

  private static String firstLine(String file, String otherwise) throws IOException {
    Path path = Path.of(file);
    return Files.isReadable(path) ? Files.readString(path).strip() : otherwise;
  }

  /** Returns a hash of the location that stays the same when the folder is renamed. */
  String key() {
    return Hashes.of(String.join(" ", boot, host, device, inode)).substring(0, 16);
  }

  /**
   * Returns whether the folder was copied from another machine or container, where its jobs may
   * still be running. Three other cases are not copies: a reboot keeps the machine id and the
   * inode, a restart of a container keeps the inode, and a move to another file system keeps the
   * boot id and the host.
   */
  boolean isCopyFrom(FolderLocation before) {
    boolean isSameFolder = inode.equals(before.inode);
    return boot.equals(before.boot)
        ? !isSameFolder && !host.equals(before.host)
        : !isSameFolder || !machine.equals(before.machine);
  }
}
