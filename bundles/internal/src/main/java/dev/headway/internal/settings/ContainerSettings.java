package dev.headway.internal.settings;

import dev.headway.core.Settings;
import java.util.List;
import java.util.Optional;

/** How jobs with an image run. */
public final class ContainerSettings {
  static final SettingGroup GROUP = new SettingGroup("Containers");

  public static final Setting<Optional<String>> REGISTRIES =
      GROUP.text(
          "headway.image.registries",
          "Jobs may name only the images in these registries, or below these paths, such as ghcr.io/shop. Separate them with commas. By default they may name any image.");

  public static final Setting<String> PULL =
      GROUP.choice(
          "headway.image.pull",
          List.of("missing", "always", "never"),
          "This decides whether an image is pulled only if it is missing, before every attempt, or never.");

  public static final Setting<Optional<String>> ENGINE =
      GROUP.text(
          "headway.container.engine",
          "This command runs containers. It may be followed by its global options. The default is podman if the PATH has it, and otherwise docker.");

  public static final Setting<Optional<String>> MOUNTS =
      GROUP.text(
          "headway.container.mounts",
          "Every container gets these mounts, each written as SOURCE:TARGET or SOURCE:TARGET:ro. Separate them with commas.");

  public static final Setting<Optional<String>> OPTIONS =
      GROUP.text(
          "headway.container.options",
          "Every container is run with these further options, such as --network=host. Separate them with spaces.");

  private ContainerSettings() {}

  public static List<String> mounts(Settings settings) {
    return MOUNTS.from(settings).map(text -> List.of(text.split("\\s*,\\s*"))).orElse(List.of());
  }
}
