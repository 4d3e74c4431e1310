package dev.headway.tasktracker.identity;

import dev.headway.internal.io.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a worker's folder is. A copy of the folder does not share it.
 *
 * @param machine the id that the operating system was given when it was installed, if it has one
 * @param device of the file system, which can change at a reboot
 */
record Place(String machine, String boot, String host, String device, String inode, String path) {
  static Place of(Path folder, String boot) throws IOException {
    return new Place(
        firstLine("/etc/machine-id", ""),
        boot,
        // Without asking DNS, which can take seconds on a machine that it does not know.
        firstLine("/proc/sys/kernel/hostname", "localhost"),
        String.valueOf(Files.getAttribute(folder, "unix:dev")),
        String.valueOf(Files.getAttribute(folder, "unix:ino")),
        folder.toString());
  }

  private static String firstLine(String file, String otherwise) throws IOException {
    Path path = Path.of(file);
    return Files.isReadable(path) ? Files.readString(path).strip() : otherwise;
  }

  /** It stays the same when the folder is renamed. */
  String key() {
    return Hashes.of(String.join(" ", boot, host, device, inode)).substring(0, 16);
  }

  /**
   * Whether the folder has come from another machine or container, where its jobs may go on. A
   * reboot keeps the machine and the inode, a container's new start keeps the inode, and a move to
   * another file system keeps the boot and the host.
   */
  boolean isCopyFrom(Place before) {
    boolean isSameFolder = inode.equals(before.inode);
    return boot.equals(before.boot)
        ? !isSameFolder && !host.equals(before.host)
        : !isSameFolder || !machine.equals(before.machine);
  }
}
