package dev.headway.containers;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import com.google.gson.stream.JsonReader;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an engine's {@code info} says. Podman has {@code host}, and Docker has the other fields. */
record EngineInfo(
    @Nullable Host host,
    @SerializedName("ServerErrors") @Nullable List<String> errors,
    @SerializedName("SecurityOptions") @Nullable List<String> securityOptions,
    @SerializedName("MemoryLimit") boolean limitsMemory,
    @SerializedName("CpuCfsQuota") boolean limitsCpus) {

  record Host(Security security, @Nullable List<String> cgroupControllers) {}

  record Security(boolean rootless) {}

  /**
   * What the engine can do on this machine. An engine that cannot apply a limit only warns, and
   * runs the container without it.
   */
  record Abilities(
      boolean isPodman, boolean isRootless, boolean limitsMemory, boolean limitsCpus) {}

  /** Reads the JSON in the command's output, which may also have warnings before and after it. */
  static Optional<EngineInfo> parse(String output) {
    String json =
        output.lines().dropWhile(line -> !line.startsWith("{")).collect(Collectors.joining("\n"));
    try {
      return Optional.ofNullable(
          new Gson().fromJson(new JsonReader(new StringReader(json)), EngineInfo.class));
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  Optional<String> error() {
    return Optional.ofNullable(errors).flatMap(all -> all.stream().findFirst());
  }

  Abilities abilities() {
    if (host == null) {
      return new Abilities(
          false,
          securityOptions != null && securityOptions.contains("name=rootless"),
          limitsMemory,
          limitsCpus);
    }
    // Without root, Podman lists the controllers that have been delegated to it.
    boolean isRootless = host.security().rootless();
    List<String> controllers = requireNonNullElse(host.cgroupControllers(), List.of());
    return new Abilities(
        true,
        isRootless,
        !isRootless || controllers.contains("memory"),
        !isRootless || controllers.contains("cpu"));
  }
}
