package dev.headway.jobtypes.hive;

import static dev.headway.core.jobtype.PropertyDescription.optional;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** The type {@code hive}: a script on a HiveServer2, on the site's Hive, or on an embedded one. */
@Component(immediate = true)
public final class HiveJobType implements JobType {
  @Override
  public List<JobTypeDescription> types() {
    List<PropertyDescription> properties =
        new ArrayList<>(
            List.of(
                optional(HiveScript.FILE, "The script's file. A job has either this or a query."),
                optional(HiveScript.QUERY, "The statements themselves."),
                optional(
                    HiveScript.QUERY + ".01",
                    "The first line of the statements; then hive.query.02, and so on."),
                optional(HiveScript.OLD_FILE, "An older name for hive.script."),
                optional("hivevar.K", "The script's variable ${hivevar:K}."),
                optional("hiveconf.K", "Sets Hive's setting K."),
                optional(
                    HiveServer.URL,
                    "A HiveServer2, such as jdbc:hive2://host:10000. Default: the site's, or else HIVE_HOME, or else embedded Hive"),
                optional(
                    ConnectionSettings.KEY,
                    "The name of a connection to a HiveServer2. It replaces hive.url, hive.user and hive.password."),
                optional(HiveServer.USER, "The user to log in to the HiveServer2 as."),
                optional(HiveServer.PASSWORD, "That user's password."),
                optional(HiveServer.TIMEOUT, "The login timeout, in seconds. Default: 60"),
                optional("debug", "true shows all that Hive logs."),
                HadoopCluster.INJECT));
    properties.addAll(Jvm.PROPERTIES);
    return List.of(new JobTypeDescription("hive", "Runs a Hive script.", properties));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    HiveJob job = HiveJob.of(task);
    Optional<HiveServer> server = HiveServer.of(task);
    Optional<Path> installation = SiteInstallations.folder(task, "hive.home", "HIVE_HOME");
    if (server.isPresent()) {
      return server.get().commands(task, job, installation);
    }
    return installation.isPresent()
        ? SiteHive.commands(task, job, installation.get())
        : EmbeddedHive.commands(task, job);
  }
}
