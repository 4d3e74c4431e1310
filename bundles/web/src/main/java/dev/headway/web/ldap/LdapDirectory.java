package dev.headway.web.ldap;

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
import dev.headway.core.Certificates;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.core.user.UserDirectory;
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

  private static final int PATIENCE_MILLIS = 10_000;

  private interface Query<T> {
    T on(LDAPConnection connection) throws LDAPException;
  }

  private final LdapSettings settings;
  private final Groups groups;
  private final String nameAttribute;
  private final String mailAttribute;

  @Activate
  public LdapDirectory(@Reference(target = Settings.WEB) Settings all) {
    this.settings = new LdapSettings(all);
    this.nameAttribute = settings.text("userIdProperty").orElse("uid");
    this.mailAttribute = settings.text("emailProperty").orElse("mail");
    if (settings.text("host").isPresent()) {
      settings.check();
    }
    this.groups = new Groups(settings);
  }

  @Override
  public Optional<User> find(String name) {
    if (settings.text("host").isEmpty()) {
      return Optional.empty();
    }
    return ask(
        connection -> {
          Optional<SearchResultEntry> entry = entry(connection, name);
          return entry.isEmpty() ? Optional.empty() : user(connection, entry.get(), name);
        });
  }

  @Override
  public boolean accepts(String name, String password) {
    return ask(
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

  /** A name that two entries have is nobody's. */
  private Optional<SearchResultEntry> entry(LDAPConnection connection, String name)
      throws LDAPException {
    List<SearchResultEntry> entries =
        connection
            .search(
                settings.text("userBase").orElseThrow(),
                SearchScope.SUB,
                Filter.createEqualityFilter(nameAttribute, name),
                nameAttribute,
                mailAttribute,
                Groups.MEMBER_OF,
                Groups.PRIMARY_GROUP)
            .getSearchEntries();
    return entries.size() == 1 ? Optional.of(entries.get(0)) : Optional.empty();
  }

  private Optional<User> user(LDAPConnection connection, SearchResultEntry entry, String asked)
      throws LDAPException {
    // The directory's own spelling, so that "Ann" has the grants of "ann".
    String name = requireNonNullElse(entry.getAttributeValue(nameAttribute), asked);
    Set<DN> own = groups.of(entry, name, connection);
    if (!groups.admit(own)) {
      return Optional.empty();
    }
    Set<Right> rights = groups.makeAdmin(own) ? Set.of(Right.ADMIN) : Set.of();
    return Optional.of(
        new User(
            name, groups.names(own), rights, Set.of(), entry.getAttributeValue(mailAttribute)));
  }

  private <T> T ask(Query<T> query) {
    boolean isSsl = settings.flag("useSsl");
    LDAPConnectionOptions options = new LDAPConnectionOptions();
    options.setUseSynchronousMode(true);
    options.setConnectTimeoutMillis(PATIENCE_MILLIS);
    options.setResponseTimeoutMillis(PATIENCE_MILLIS);

    try (LDAPConnection connection =
        new LDAPConnection(
            isSsl ? sockets() : null,
            options,
            settings.text("host").orElseThrow(),
            settings.all().number(LdapSettings.PREFIX + "port", isSsl ? 636 : 389))) {
      if (settings.flag("startTls")) {
        ExtendedResult result =
            connection.processExtendedOperation(new StartTLSExtendedRequest(sockets()));
        // The library throws for some refusals only, and after the others goes on in the clear.
        if (!result.getResultCode().equals(ResultCode.SUCCESS)) {
          throw new LDAPException(result);
        }
      }
      if (settings.text("bindAccount").isPresent()) {
        connection.bind(
            settings.text("bindAccount").get(), settings.text("bindPassword").orElse(""));
      }
      return query.on(connection);
    } catch (LDAPException | GeneralSecurityException | IOException | RefusedException e) {
      LOG.warn("The LDAP server cannot be asked: {}", e.toString());
      throw RefusedException.unavailable(
          "Headway cannot ask the LDAP server. The server's log has the details.", e);
    }
  }

  private SSLSocketFactory sockets() throws GeneralSecurityException, IOException {
    Optional<Path> certificates = settings.text("certificates").map(settings.all().home()::resolve);
    SSLContext context =
        certificates.isPresent()
            ? Certificates.trusting(certificates.get(), LdapSettings.PREFIX + "certificates")
            : SSLContext.getDefault();
    return new CheckedSockets(context.getSocketFactory());
  }
}
