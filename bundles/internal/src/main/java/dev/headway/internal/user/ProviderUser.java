package dev.headway.internal.user;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user of the provider of single sign-on, as of the last login. The issuer and the subject
 * identify the person, because a provider may change a name or give it to someone else.
 *
 * @param loginTime when the provider last confirmed the user
 */
public record ProviderUser(
    String name,
    String issuer,
    String subject,
    Set<String> groups,
    @Nullable String email,
    long loginTime) {}
