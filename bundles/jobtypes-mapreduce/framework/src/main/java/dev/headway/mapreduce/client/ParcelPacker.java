package dev.headway.mapreduce.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.headway.mapreduce.ParcelManifest;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.RunJar;

/**
 * Packs everything that a job's tasks need into one zip, called a parcel, so that workers can start
 * the tasks without a shared file system.
 */
final class ParcelPacker implements Closeable {
  private final JobConf job;
  private final File staging;
  private final ZipOutputStream zip;
  private final ParcelManifest manifest = new ParcelManifest();
  private final Set<String> cached = new HashSet<>();

  /**
   * Creates a packer. Hadoop has already written the job's configuration, splits and jar to the
   * staging folder.
   */
  ParcelPacker(JobConf job, File staging, File target) throws IOException {
    this.job = job;
    this.staging = staging;
    this.zip = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(target)));
    zip.setLevel(Deflater.BEST_SPEED);
  }

  void pack(JobID id, JsonObject plan, int maps, Credentials credentials) throws IOException {
    manifest.jobId = id.toString();
    manifest.maps = maps;
    manifest.outputNames.addAll(ParcelManifest.outputNamesOf(job));
    add(new File(staging, ParcelManifest.CONFIGURATION), ParcelManifest.CONFIGURATION);
    add(new File(staging, ParcelManifest.SPLITS), ParcelManifest.SPLITS);
    zip.putNextEntry(new ZipEntry(ParcelManifest.CREDENTIALS));
    credentials.writeTokenStorageToStream(new DataOutputStream(zip));
    if (job.getJar() != null) {
      addJar(fetch(new Path(job.getJar())));
    }
    addCache(MRJobConfig.CACHE_FILES, MRJobConfig.CLASSPATH_FILES, manifest.cacheFiles);
    addCache(MRJobConfig.CACHE_ARCHIVES, MRJobConfig.CLASSPATH_ARCHIVES, manifest.cacheArchives);
    addJson(plan, "plan.json");
    addJson(manifest, ParcelManifest.ENTRY);
  }

  /**
   * Adds the job's jar. As on YARN, the jar can contain more jars in {@code lib} and more classes
   * in {@code classes}.
   */
  private void addJar(File jar) throws IOException {
    add(jar, ParcelManifest.JAR);
    manifest.classPath.add(ParcelManifest.JAR);
    File unpacked = newFolder();
    RunJar.unJar(
        jar,
        unpacked,
        job.getPattern(MRJobConfig.JAR_UNPACK_PATTERN, JobConf.UNPACK_JAR_PATTERN_DEFAULT));
    add(unpacked, "jar");
    manifest.classPath.add("jar/classes");
    String[] libraries = new File(unpacked, "lib").list();
    Stream.of(libraries == null ? new String[0] : libraries)
        .sorted()
        .forEach(name -> manifest.classPath.add("jar/lib/" + name));
  }

  private void addCache(String key, String classPathKey, List<String> entries) throws IOException {
    Set<String> onClassPath =
        job.getStringCollection(classPathKey).stream()
            .map(path -> new Path(path.split("#", 2)[0]).getName())
            .collect(Collectors.toSet());
    for (String text : job.getStringCollection(key)) {
      URI uri = URI.create(text);
      Path source = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
      String entry =
          ParcelManifest.CACHE + (uri.getFragment() == null ? source.getName() : uri.getFragment());
      entries.add(entry);
      if (cached.add(entry)) {
        add(key.equals(MRJobConfig.CACHE_ARCHIVES) ? unpack(fetch(source)) : fetch(source), entry);
        if (onClassPath.contains(source.getName())) {
          manifest.classPath.add(entry);
        }
      }
    }
  }

  private File fetch(Path source) throws IOException {
    // Hadoop omits the scheme from the paths of the files that it has staged.
    if (source.toUri().getPath().startsWith(staging + "/")) {
      return new File(source.toUri().getPath());
    }
    FileSystem system = source.getFileSystem(job);
    if (system.getUri().getScheme().equals("file")) {
      return new File(system.makeQualified(source).toUri().getPath());
    }
    File copy = new File(newFolder(), source.getName());
    FileUtil.copy(system, source, copy, false, job);
    return copy;
  }

  private File unpack(File archive) throws IOException {
    File folder = newFolder();
    String name = archive.getName().toLowerCase(Locale.ROOT);
    if (name.endsWith(".zip") || name.endsWith(".jar")) {
      RunJar.unJar(archive, folder, RunJar.MATCH_ANY);
    } else if (name.matches(".*\\.(tar|tgz|tar\\.gz)")) {
      FileUtil.unTar(archive, folder);
    } else {
      return archive;
    }
    return folder;
  }

  private File newFolder() throws IOException {
    return Files.createTempDirectory(staging.toPath(), "part").toFile();
  }

  private void add(File file, String entry) throws IOException {
    File[] inside = file.listFiles();
    zip.putNextEntry(new ZipEntry(inside == null ? entry : entry + "/"));
    if (inside == null) {
      Files.copy(file.toPath(), zip);
      return;
    }
    for (File each : inside) {
      add(each, entry + "/" + each.getName());
    }
  }

  private void addJson(Object value, String entry) throws IOException {
    zip.putNextEntry(new ZipEntry(entry));
    zip.write(new Gson().toJson(value).getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
