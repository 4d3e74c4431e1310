package dev.headway.tasktracker.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.task.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Reads and writes a parcel, which is a zip that contains a plan and, optionally, files for its
 * tasks.
 */
public final class Parcel {
  private static final Gson GSON = new Gson();
  private static final int MAX_PLAN = 32 << 20;

  private Parcel() {}

  /** Writes a parcel that contains only the plan. */
  public static void write(Plan plan, Path zip) throws IOException {
    Path draft = zip.resolveSibling(zip.getFileName() + ".part");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(draft))) {
      out.putNextEntry(new ZipEntry(Plan.ENTRY));
      out.write(GSON.toJson(plan).getBytes(UTF_8));
    }
    Files.move(draft, zip, StandardCopyOption.ATOMIC_MOVE);
  }

  static boolean hasFiles(Path zip) throws IOException {
    try (ZipFile parcel = new ZipFile(zip.toFile())) {
      return parcel.size() > 1;
    }
  }

  public static Plan planIn(Path zip) throws InvalidJobException {
    try (ZipFile parcel = new ZipFile(zip.toFile())) {
      byte[] json =
          parcel
              .getInputStream(
                  Optional.ofNullable(parcel.getEntry(Plan.ENTRY))
                      .orElseThrow(() -> new ZipException("it has no " + Plan.ENTRY)))
              .readNBytes(MAX_PLAN + 1);
      if (json.length > MAX_PLAN) {
        throw new ZipException("it is longer than 32 MB");
      }
      return requireNonNull(GSON.fromJson(new String(json, UTF_8), Plan.class), "it is empty");
    } catch (IOException | RuntimeException e) {
      // Gson wraps an exception that a record's constructor throws.
      throw new InvalidJobException(
          "The plan cannot be used: "
              + (e.getCause() instanceof RefusedException refusal ? refusal : e).getMessage());
    }
  }
}
