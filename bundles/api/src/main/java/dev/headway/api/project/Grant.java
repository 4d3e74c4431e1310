package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.core.user.Right;
import java.util.List;
import java.util.Optional;

/** The rights to give a user or a group on a project. */
public record Grant(
    @Description("Any of READ, WRITE, EXECUTE, SCHEDULE and ADMIN.") List<Right> rights,
    @Description("Whether to refuse, with 409, if the user or the group has a grant.")
        Optional<Boolean> mustBeNew) {}
