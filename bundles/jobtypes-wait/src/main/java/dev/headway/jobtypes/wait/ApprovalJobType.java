package dev.headway.jobtypes.wait;

import static dev.headway.core.jobtype.PropertyDescription.optional;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.StockJobType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The type {@code approval}. */
@Component(
    immediate = true,
    service = {JobType.class, ProjectValidator.class})
public final class ApprovalJobType extends StockJobType {
  private static final String APPROVERS = "approvers";
  private static final String EMAILS = "emails";
  private static final int MAX_NAMES = 100;
  private static final int MAX_MESSAGE_LENGTH = 10_000;

  public ApprovalJobType() {
    super(
        new JobTypeDescription(
            "approval",
            "Waits, without a slot, until a person approves or rejects it.",
            List.of(
                optional("message", "The question that the person sees."),
                optional(
                    APPROVERS,
                    "Who may decide besides those with EXECUTE, with commas between them: users, and groups as group:NAME."),
                optional(EMAILS, "More addresses to notify, with commas between them."),
                optional("timeout", "How long to wait before the job fails. Default: no limit")),
            true,
            true));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException {
    String message = task.property("message").orElse("");
    if (message.length() > MAX_MESSAGE_LENGTH) {
      throw new InvalidJobException(
          "'message' can be up to %d characters.".formatted(MAX_MESSAGE_LENGTH));
    }
    task.defer(
        new Deferral.Approval(
            message,
            names(APPROVERS, task.property(APPROVERS).orElse("")),
            emails(task.property(EMAILS).orElse(""))));
    return List.of();
  }

  private static List<String> names(String key, String list) throws InvalidJobException {
    List<String> names = PropertyValues.items(Optional.of(list.replace('\n', ',')));
    if (names.size() > MAX_NAMES) {
      throw new InvalidJobException("'%s' can list up to %d.".formatted(key, MAX_NAMES));
    }
    return names;
  }

  private static List<String> emails(String list) throws InvalidJobException {
    List<String> addresses = names(EMAILS, list.replaceAll("[;\\s]", ","));
    for (String address : addresses) {
      if (!address.matches("[^@]+@[^@]+")) {
        throw new InvalidJobException(
            "'emails' has '%s', which is not a mail address. A user's name belongs in 'approvers'."
                .formatted(address));
      }
    }
    return addresses;
  }

  @Override
  protected Stream<Optional<Finding>> check(EffectiveJobProperties job, ProjectDefinition project) {
    return Stream.of(
        job.checkValue(APPROVERS, list -> names(APPROVERS, list)),
        job.checkValue(EMAILS, ApprovalJobType::emails));
  }
}
