package dev.headway.runners.tokens;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;

/**
 * Tokens for a HiveServer2. The driver is called by reflection, because it may be of any release.
 */
final class HiveServerTokens implements TokenSource {
  private static final Pattern PRINCIPAL = Pattern.compile(";principal=([^/@;?#]+)");

  private final String user;
  private final String url;

  HiveServerTokens(String user, String url) {
    this.user = user;
    this.url = url;
  }

  @Override
  public String name() {
    return "HiveServer2";
  }

  @Override
  public void issue(Credentials credentials) throws Exception {
    // A server that does not impersonate its users cancels a token as itself, which only the
    // token's renewer may do.
    Matcher server = PRINCIPAL.matcher(url);
    String renewer = server.find() ? server.group(1) : user;
    try (Connection connection = connect()) {
      Token<TokenIdentifier> token = new Token<>();
      token.decodeFromUrlString(
          (String)
              connection
                  .getClass()
                  .getMethod("getDelegationToken", String.class, String.class)
                  .invoke(connection, user, renewer));
      // Hive's driver finds the token by this service, and from release 4 by this alias.
      token.setService(new Text("hiveserver2ClientToken"));
      credentials.addToken(new Text("hive"), token);
    }
  }

  @Override
  public void cancel(Token<?> token) throws Exception {
    try (Connection connection = connect()) {
      connection
          .getClass()
          .getMethod("cancelDelegationToken", String.class)
          .invoke(connection, token.encodeToUrlString());
    }
  }

  private Connection connect() throws ReflectiveOperationException, SQLException {
    String asUser = url.replace(";principal=", ";hive.server2.proxy.user=" + user + ";principal=");
    try {
      return Class.forName("org.apache.hive.jdbc.HiveDriver")
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance()
          .connect(asUser, new Properties());
    } catch (SQLException e) {
      // The driver quotes the URL, which may hold the password of a trust store.
      throw new SQLException(String.valueOf(e.getMessage()).replace(asUser, "hive.url"));
    }
  }
}
