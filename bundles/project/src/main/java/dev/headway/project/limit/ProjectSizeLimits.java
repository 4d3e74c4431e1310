package dev.headway.project.limit;

/**
 * How large a project may be. Each limit is above real use, and is listed in
 * docs/reference/limits.md.
 */
public final class ProjectSizeLimits {
  public static final int ENTRIES = 300_000;
  public static final int HEADER_BYTES = 32 << 20;
  public static final int PATH_BYTES = 1024;
  public static final int FILE_NAME_BYTES = 255;
  public static final int LINK_STEPS = 10_000_000;
  public static final long UNPACKED_BYTES = 16L << 30;

  /** How many times its own size an archive may unpack to, once past {@link #ANY_RATIO_BYTES}. */
  public static final int COMPRESSION_RATIO = 100;

  public static final long ANY_RATIO_BYTES = 256L << 20;

  /** The size of all definition files together, and of their text once aliases are expanded. */
  public static final int DEFINITION_BYTES = 64 << 20;

  public static final int NODES = 200_000;
  public static final int DEPENDENCIES = 2_000_000;
  public static final int KEYS = 2_000_000;
  public static final int KEYS_IN_A_FILE = 200_000;
  public static final int DESCRIPTION_CHARACTERS = 4096;
  public static final int ENVIRONMENTS = 1000;
  public static final int YAML_VALUES = 4_000_000;
  public static final int YAML_VALUE_CHARACTERS = 1 << 20;
  public static final int YAML_DEPTH = 120;
  public static final int EMBEDDING_DEPTH = 50;
  public static final int EMBEDDING_STEPS = 10_000_000;

  /** The nodes of one run, counting an embedded flow each time that it is used. */
  public static final int NODES_IN_A_RUN = 500_000;

  private ProjectSizeLimits() {}
}
