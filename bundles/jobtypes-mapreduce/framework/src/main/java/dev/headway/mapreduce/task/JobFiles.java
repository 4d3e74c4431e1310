package dev.headway.mapreduce.task;

import com.google.gson.Gson;
import dev.headway.mapreduce.ParcelManifest;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Reader;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The files of one job, from the parcel that the worker has unpacked. The job's tasks in this JVM
 * share one class loader, and other jobs do not.
 */
final class JobFiles implements Closeable {
  final Path parcel;
  final ParcelManifest manifest;
  private final URLClassLoader classes;
  private final JobConf settings;

  JobFiles(TaskRequest request) throws IOException {
    parcel = request.path("parcel");
    try (Reader json = Files.newBufferedReader(parcel.resolve(ParcelManifest.ENTRY))) {
      manifest = new Gson().fromJson(json, ParcelManifest.class);
    }
    List<URL> urls = new ArrayList<>();
    for (String entry : manifest.classPath) {
      urls.add(parcel.resolve(entry).toUri().toURL());
    }
    for (String entry : request.text("classPath").split(":", -1)) {
      if (!entry.isEmpty()) {
        urls.add(Paths.get(entry).toUri().toURL());
      }
    }
    classes = new URLClassLoader(urls.toArray(new URL[0]), JobFiles.class.getClassLoader());
    settings = new JobConf(false);
    settings.setClassLoader(classes);
    settings.addResource(parcel.resolve(ParcelManifest.CONFIGURATION).toUri().toURL());
    try (DataInputStream tokens =
        new DataInputStream(
            new BufferedInputStream(
                Files.newInputStream(parcel.resolve(ParcelManifest.CREDENTIALS))))) {
      settings.getCredentials().readTokenStorageStream(tokens);
    }
    localise(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_LOCALFILES, manifest.cacheFiles);
    localise(MRJobConfig.CACHE_ARCHIVES, MRJobConfig.CACHE_LOCALARCHIVES, manifest.cacheArchives);
    if (settings.getJar() != null) {
      settings.setJar(parcel.resolve(ParcelManifest.JAR).toString());
    }
  }

  /**
   * Points the URIs of the distributed cache at the copies in the parcel, because the client's
   * staging folder no longer exists.
   */
  private void localise(String key, String localKey, List<String> entries) throws IOException {
    if (entries.isEmpty()) {
      return;
    }
    String[] uris = settings.getStrings(key);
    String staging =
        new org.apache.hadoop.fs.Path(settings.get(MRJobConfig.MAPREDUCE_JOB_DIR))
            .toUri()
            .getPath();
    for (int i = 0; i < uris.length; i++) {
      Path copy = parcel.resolve(entries.get(i));
      if (URI.create(uris[i]).getPath().startsWith(staging)) {
        uris[i] = copy.toUri().toString();
      }
      try (Stream<Path> files = Files.walk(copy)) {
        // YARN makes cached files executable, and streaming scripts rely on that.
        files.forEach(file -> file.toFile().setExecutable(true));
      }
    }
    settings.setStrings(key, uris);
    settings.setStrings(
        localKey,
        entries.stream().map(entry -> parcel.resolve(entry).toString()).toArray(String[]::new));
  }

  JobConf settingsFor(TaskRequest request) {
    JobConf own = new JobConf(settings);
    String folder = request.text("output");
    own.set(MRConfig.LOCAL_DIR, folder);
    own.set("hadoop.tmp.dir", folder);
    own.set(MRJobConfig.JOB_LOCAL_DIR, request.text("outputs"));
    own.set(MRJobConfig.APPLICATION_ATTEMPT_ID, request.text("jobAttempt"));
    own.set(MRJobConfig.ID, manifest.jobId);
    own.setClass(MRConfig.SHUFFLE_CONSUMER_PLUGIN, Shuffle.class, ShuffleConsumerPlugin.class);
    long timeout = own.getLong(MRJobConfig.TASK_TIMEOUT, 0);
    own.setIfUnset(
        MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL,
        String.valueOf(timeout > 0 ? Math.max(1, Math.min(3000, timeout / 4)) : 3000));
    return own;
  }

  /**
   * Empties the JVM's working directory, and fills it with links to the files of the distributed
   * cache and then to those of the job's project.
   */
  void link(TaskRequest request) throws IOException {
    Path here = Paths.get("").toAbsolutePath();
    FileUtil.fullyDeleteContents(here.toFile());
    for (Path folder :
        Arrays.asList(parcel.resolve(ParcelManifest.CACHE), request.path("project"))) {
      String[] names =
          folder
              .toFile()
              .list(
                  (parent, name) ->
                      !name.startsWith(".headway-") && !Files.isSymbolicLink(here.resolve(name)));
      for (String name : names == null ? new String[0] : names) {
        Files.createSymbolicLink(here.resolve(name), folder.resolve(name));
      }
    }
  }

  @Override
  public void close() throws IOException {
    classes.close();
  }
}
