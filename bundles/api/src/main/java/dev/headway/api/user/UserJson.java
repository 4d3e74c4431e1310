package dev.headway.api.user;

import dev.headway.api.json.Description;
import dev.headway.core.user.Right;
import dev.headway.internal.user.UserOrigin;
import java.util.List;
import java.util.Optional;

/** A user. */
public record UserJson(
    String name,
    UserOrigin origin,
    @Description("The rights that apply to every project, including those from groups.")
        List<Right> rights,
    List<String> groups,
    @Description("The accounts that the user may add as proxy users.") List<String> proxies,
    Optional<String> email,
    @Description(
            "Only for /me: the rights that the settings lockdown.* ask for and the caller lacks.")
        Optional<List<Right>> missingRights) {}
