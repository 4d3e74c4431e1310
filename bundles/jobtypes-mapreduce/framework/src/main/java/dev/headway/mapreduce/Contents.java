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

/** What a job's parcel holds besides Hadoop's own files. Paths are from its root. */
public final class Contents {
  public static final String ENTRY = "contents.json";
  public static final String CONFIGURATION = "job.xml";
  public static final String SPLITS = "job.split";
  public static final String JAR = "job.jar";
  public static final String CREDENTIALS = "job.tokens";

  /** The folder of the distributed cache. Each task gets a link to all that is in it. */
  public static final String CACHE = "cache/";

  public final List<String> classPath = new ArrayList<>();

  /** In the order of the job's own lists. */
  public final List<String> cacheFiles = new ArrayList<>();

  public final List<String> cacheArchives = new ArrayList<>();

  /** What its output folder held when the client checked it. */
  public final List<String> outputNames = new ArrayList<>();

  /** The id that the job had when it was planned. */
  public String jobId = "";

  public int maps;

  /** The names in a job's output folder, if it has one. */
  public static List<String> outputNamesOf(JobConf job) throws IOException {
    Path output = FileOutputFormat.getOutputPath(job);
    return output == null || !output.getFileSystem(job).exists(output)
        ? Collections.emptyList()
        : Stream.of(output.getFileSystem(job).listStatus(output))
            .map(file -> file.getPath().getName())
            .collect(Collectors.toList());
  }
}
