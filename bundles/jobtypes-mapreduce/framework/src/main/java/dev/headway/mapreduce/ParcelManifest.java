package dev.headway.mapreduce;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;

/**
 * The manifest of a job's parcel, which is the zip of files that its tasks need. It is stored in
 * the parcel as JSON, so the field names are part of the format. Paths are relative to the parcel's
 * root.
 */
public final class ParcelManifest {
  public static final String ENTRY = "contents.json";
  public static final String CONFIGURATION = "job.xml";
  public static final String SPLITS = "job.split";
  public static final String JAR = "job.jar";
  public static final String CREDENTIALS = "job.tokens";

  /** The folder of the distributed cache. Each task gets a symbolic link to every entry in it. */
  public static final String CACHE = "cache/";

  public final List<String> classPath = new ArrayList<>();

  /** The entries of the distributed cache, in the same order as in the job's configuration. */
  public final List<String> cacheFiles = new ArrayList<>();

  public final List<String> cacheArchives = new ArrayList<>();

  /** The names that the job's output folder contained when the client checked it. */
  public final List<String> outputNames = new ArrayList<>();

  /** The provisional id that the job had when its plan was built. */
  public String jobId = "";

  public int maps;

  /** Returns the names in a job's output folder, or an empty list if there is no such folder. */
  public static List<String> outputNamesOf(JobConf job) throws IOException {
    Path output = FileOutputFormat.getOutputPath(job);
    return output == null || !output.getFileSystem(job).exists(output)
        ? Collections.emptyList()
        : Stream.of(output.getFileSystem(job).listStatus(output))
            .map(file -> file.getPath().getName())
            .collect(Collectors.toList());
  }
}
