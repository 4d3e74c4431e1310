package dev.headway.project.flow1;

import dev.headway.core.project.Property;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.keys.LayeredProperties;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the {@code .properties} files of each folder set, and what a job inherits from them. */
final class FolderProperties {
  private final Map<String, Map<String, Property>> byFolder = new LinkedHashMap<>();
  private final Map<String, LayeredProperties> inherited = new HashMap<>();

  /** Files must be added in sort order, because within a folder the later name takes precedence. */
  void add(String folder, Map<String, Property> properties) {
    if (!properties.isEmpty()) {
      byFolder.computeIfAbsent(folder, unused -> new LinkedHashMap<>()).putAll(properties);
    }
  }

  Map<String, Map<String, Property>> byFolder() {
    return Collections.unmodifiableMap(byFolder);
  }

  /** To be called only once every file has been added. */
  LayeredProperties inheritedIn(String folder) {
    LayeredProperties layers = inherited.get(folder);
    if (layers == null) {
      LayeredProperties above =
          folder.isEmpty() ? LayeredProperties.NONE : inheritedIn(EntryPaths.folderOf(folder));
      layers = above.with(byFolder.getOrDefault(folder, Map.of()));
      inherited.put(folder, layers);
    }
    return layers;
  }
}
