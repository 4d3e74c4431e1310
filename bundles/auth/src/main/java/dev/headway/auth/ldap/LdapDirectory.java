package dev.headway.auth.ldap;

import static java.util.Objects.requireNonNullElse;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.ExtendedResult;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.core.user.UserDirectory;
import dev.headway.internal.io.TrustedCertificates;
import dev.headway.internal.settings.LdapSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The users of an LDAP server, if the settings name one. A user is found by a search, and a
 * password is checked by a bind.
 */
@Component(immediate = true)
public final class LdapDirectory implements UserDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(LdapDirectory.class);

  private static final int TIMEOUT_MILLIS = 10_000;

  private interface Query<T> {
    T run(LDAPConnection connection) throws LDAPException;
  }

  private static final int DEFAULT_SSL_PORT = 636;

  private final Settings settings;
  private final LdapGroups groups;
  private final String nameAttribute;
  private final String mailAttribute;

  @Activate
  public LdapDirectory(@Reference(target = Settings.WEB) Settings settings) {
    this.settings = settings;
    this.nameAttribute = LdapSettings.USER_ID_ATTRIBUTE.from(settings);
    this.mailAttribute = LdapSettings.EMAIL_ATTRIBUTE.from(settings);
    if (LdapSettings.HOST.from(settings).isPresent()) {
      LdapSettingsCheck.check(settings);
    }
    this.groups = new LdapGroups(settings);
  }

  @Override
  public Optional<User> find(String name) {
    if (LdapSettings.HOST.from(settings).isEmpty()) {
      return Optional.empty();
    }
    return execute(
        connection -> {
          Optional<SearchResultEntry> entry = entry(connection, name);
          return entry.isEmpty() ? Optional.empty() : user(connection, entry.get(), name);
        });
  }

  @Override
  public boolean accepts(String name, String password) {
    return execute(
        connection -> {
          Optional<SearchResultEntry> entry = entry(connection, name);
          try {
            // With an empty password, a bind is anonymous and succeeds.
            return entry.isPresent()
                && !password.isEmpty()
                && connection
                    .bind(entry.get().getDN(), password)
                    .getResultCode()
                    .equals(ResultCode.SUCCESS);
          } catch (LDAPException e) {
            if (e.getResultCode().isConnectionUsable()) {
              return false;
            }
            throw e;
          }
        });
  }

  /** Finds a user's entry. A name that matches two entries is treated as unknown. */
  private Optional<SearchResultEntry> entry(LDAPConnection connection, String name)
      throws LDAPException {
    List<SearchResultEntry> entries =
        connection
            .search(
                LdapSettings.USER_BASE.from(settings).orElseThrow(),
                SearchScope.SUB,
                Filter.createEqualityFilter(nameAttribute, name),
                nameAttribute,
                mailAttribute,
                LdapGroups.MEMBER_OF,
                LdapGroups.PRIMARY_GROUP)
            .getSearchEntries();
    return entries.size() == 1 ? Optional.of(entries.get(0)) : Optional.empty();
  }

  private Optional<User> user(LDAPConnection connection, SearchResultEntry entry, String asked)
      throws LDAPException {
    // Use the directory's spelling of the name, so that "Ann" gets the grants of "ann".
    String name = requireNonNullElse(entry.getAttributeValue(nameAttribute), asked);
    Set<DN> userGroups = groups.groupsOf(entry, name, connection);
    if (!groups.allowsLogin(userGroups)) {
      return Optional.empty();
    }
    Set<Right> rights = groups.grantsAdmin(userGroups) ? Set.of(Right.ADMIN) : Set.of();
    return Optional.of(
        new User(
            name,
            groups.names(userGroups),
            rights,
            Set.of(),
            entry.getAttributeValue(mailAttribute)));
  }

  private <T> T execute(Query<T> query) {
    boolean isSsl = LdapSettings.USE_SSL.from(settings);
    LDAPConnectionOptions options = new LDAPConnectionOptions();
    options.setUseSynchronousMode(true);
    options.setConnectTimeoutMillis(TIMEOUT_MILLIS);
    options.setResponseTimeoutMillis(TIMEOUT_MILLIS);

    try (LDAPConnection connection =
        new LDAPConnection(
            isSsl ? socketFactory() : null,
            options,
            LdapSettings.HOST.from(settings).orElseThrow(),
            isSsl && !LdapSettings.PORT.isSetIn(settings)
                ? DEFAULT_SSL_PORT
                : LdapSettings.PORT.from(settings))) {
      if (LdapSettings.START_TLS.from(settings)) {
        ExtendedResult result =
            connection.processExtendedOperation(new StartTLSExtendedRequest(socketFactory()));
        // The library throws for only some StartTLS failures. After the others it would continue
        // without encryption.
        if (!result.getResultCode().equals(ResultCode.SUCCESS)) {
          throw new LDAPException(result);
        }
      }
      if (LdapSettings.BIND_ACCOUNT.from(settings).isPresent()) {
        connection.bind(
            LdapSettings.BIND_ACCOUNT.from(settings).get(),
            LdapSettings.BIND_PASSWORD.from(settings).orElse(""));
      }
      return query.run(connection);
    } catch (LDAPException | GeneralSecurityException | IOException | RefusedException e) {
      LOG.warn("The LDAP server cannot be queried: {}", e.toString());
      throw RefusedException.unavailable(
          "Headway cannot ask the LDAP server. The server's log has the details.", e);
    }
  }

  private SSLSocketFactory socketFactory() throws GeneralSecurityException, IOException {
    Optional<Path> certificates = LdapSettings.CERTIFICATES.from(settings);
    SSLContext context =
        certificates.isPresent()
            ? TrustedCertificates.trusting(certificates.get(), LdapSettings.CERTIFICATES.key())
            : SSLContext.getDefault();
    return new HostVerifyingSocketFactory(context.getSocketFactory());
  }
}
