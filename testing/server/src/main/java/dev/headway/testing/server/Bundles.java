package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.JobType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** Job-type bundles, as a third party would build them. */
public final class Bundles {
  private Bundles() {}

  /**
   * A type whose jobs run their property {@code script} with sh, and the bundle's version as $0.
   */
  public static byte[] scripted(String type, String version) throws IOException {
    return sources(
            type,
            version,
            "",
            "return List.of(Command.of(List.of(\"sh\", \"-c\", task.property(\"script\").orElse(\"echo $0\"), \"%s\"), Map.of()));"
                .formatted(version))
        .jar();
  }

  /**
   * The type {@code cached}, whose jobs print their cache folder and run "ls; touch made" in it.
   */
  public static byte[] cached() throws IOException {
    return sources(
            "cached",
            "1.0.0",
            "",
            "return List.of(Command.of(List.of(\"sh\", \"-ec\", \"cd \\\"$0\\\"; pwd; ls; touch made\", task.cacheDirectory().toString()), Map.of()));")
        .jar();
  }

  /** A type that declares that it starts no process, and still returns a command. */
  public static byte[] falselyInstant(String type) throws IOException {
    return sources(
            type,
            true,
            "1.0.0",
            "",
            "return List.of(Command.of(List.of(\"echo\", \"ran\"), Map.of()));")
        .jar();
  }

  /** Takes the bodies of the component's constructor and of its {@code commands} method. */
  public static JavaSources sources(
      String type, String version, String constructor, String commands) throws IOException {
    return sources(type, false, version, constructor, commands);
  }

  private static JavaSources sources(
      String type, boolean isInstant, String version, String constructor, String commands)
      throws IOException {
    return new JavaSources(
            """
        package third.party;
        import dev.headway.core.jobtype.*;
        import java.util.*;
        public class DropIn implements JobType {
          public DropIn() throws Exception { %s }
          public List<JobTypeDescription> types() {
            return List.of(new JobTypeDescription("%s", "For a test.", List.of(PropertyDescription.optional("script", "What to run.")), %s));
          }
          public List<Command> commands(TaskContext task) throws InvalidJobException, java.io.IOException { %s }
        }
        """
                .formatted(constructor, type, isInstant, commands))
        .against(core())
        .header("Bundle-ManifestVersion", "2")
        .header("Bundle-SymbolicName", "third.party." + type)
        .header("Bundle-Version", version)
        .header("Import-Package", "dev.headway.core.jobtype")
        .header("Service-Component", "component.xml")
        .resource(
            "component.xml",
            """
            <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="third.party.DropIn" immediate="true">
              <implementation class="third.party.DropIn"/>
              <service><provide interface="dev.headway.core.jobtype.JobType"/></service>
            </scr:component>
            """);
  }

  private static Path core() {
    return Path.of(
        URI.create(JobType.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** A plug-in whose one class, {@code third.party.Plug}, offers a service of the plug-in API. */
  public static byte[] plugIn(String service, String members) throws IOException {
    return plugIn(service, members, core());
  }

  /** A plug-in that is compiled against the given jars. */
  public static byte[] plugIn(String service, String members, Path... jars) throws IOException {
    String api = service.substring(0, service.lastIndexOf('.'));
    return new JavaSources(
            "package third.party; import %s.*; import java.util.*; public class Plug implements %s { %s }"
                .formatted(api, service, members))
        .against(jars)
        .header("Bundle-ManifestVersion", "2")
        .header("Bundle-SymbolicName", "third.party." + service)
        .header("DynamicImport-Package", "dev.headway.*")
        .header("Service-Component", "component.xml")
        .resource(
            "component.xml",
            """
            <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="plug.%1$s" immediate="true">
              <implementation class="third.party.Plug"/>
              <service><provide interface="%1$s"/></service>
            </scr:component>
            """
                .formatted(service))
        .jar();
  }

  /** Writes a file into a home's {@code jobtypes} folder, in place, as {@code cp} does. */
  public static Path drop(Path home, String name, byte[] content) throws IOException {
    Path file = home.resolve("jobtypes").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  public static Path drop(Path home, String name, String text) throws IOException {
    return drop(home, name, text.getBytes(UTF_8));
  }
}
