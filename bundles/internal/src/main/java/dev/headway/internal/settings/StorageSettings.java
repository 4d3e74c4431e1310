package dev.headway.internal.settings;

import java.time.Duration;
import java.util.Optional;

/** The bucket that holds archives and finished logs. */
public final class StorageSettings {
  static final SettingGroup GROUP = new SettingGroup("Object storage");

  public static final Setting<Optional<String>> LOCATION =
      GROUP.text(
          "headway.storage",
          "If this URL is set, as in s3://bucket/prefix, the server moves project zips and the logs of ended runs there.");

  public static final Setting<Optional<String>> ENDPOINT =
      GROUP.text(
          "headway.storage.endpoint",
          "The store is at this URL, as with MinIO or Ceph. The default is Amazon S3.");

  public static final Setting<Optional<String>> REGION =
      GROUP.text(
          "headway.storage.region",
          "The bucket is in this region. The default is that of AWS_REGION or the AWS profile, or else us-east-1.");

  public static final Setting<Optional<String>> ACCESS_KEY =
      GROUP.text(
          "headway.storage.access.key",
          "The server uses this access key. By default it uses the usual chain of AWS credentials, and then hides their variables and files from its jobs.");

  public static final Setting<Optional<String>> SECRET_KEY =
      GROUP.text(
          "headway.storage.secret.key", "This is the secret key of headway.storage.access.key.");

  public static final Setting<Duration> DELAY =
      GROUP.duration(
          "headway.storage.delay",
          "1m",
          "The server looks for something to move at this interval, and moves a run's logs once it has ended for this long.");

  public static final Setting<Long> CACHE_SIZE =
      GROUP.size(
          "headway.storage.cache",
          "2g",
          "The server keeps copies of moved zips up to this total size, so that jobs start while the store is away.");

  private StorageSettings() {}
}
