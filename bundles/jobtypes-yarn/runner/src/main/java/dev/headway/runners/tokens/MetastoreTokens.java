package dev.headway.runners.tokens;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.lang.reflect.Constructor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;

/**
 * Tokens for the metastore of the site's Hive. Its client is called by reflection, because it may
 * be of any release.
 */
final class MetastoreTokens implements TokenSource {
  private final String user;
  private final Configuration configuration;

  MetastoreTokens(String user) throws JobFailure {
    this.user = user;
    try {
      this.configuration =
          Class.forName("org.apache.hadoop.hive.conf.HiveConf")
              .asSubclass(Configuration.class)
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new JobFailure(
          "The client of Hive's metastore is not in the lib folder of hive.home: "
              + Runner.describe(e));
    }
  }

  @Override
  public String name() {
    return "Hive's metastore";
  }

  @Override
  public void issue(Credentials credentials) throws Exception {
    if (configuration.getTrimmed("hive.metastore.uris", "").isEmpty()
        || !configuration.getBoolean("hive.metastore.sasl.enabled", false)) {
      return;
    }
    Object client = connect();
    Token<TokenIdentifier> token = new Token<>();
    // The site is the renewer, which lets it cancel the token.
    token.decodeFromUrlString(
        (String)
            client
                .getClass()
                .getMethod("getDelegationToken", String.class, String.class)
                .invoke(client, user, UserGroupInformation.getLoginUser().getShortUserName()));
    token.setService(new Text(configuration.get("hive.metastore.token.signature", "")));
    credentials.addToken(new Text("hive.metastore.delegation.token"), token);
  }

  @Override
  public void cancel(Token<?> token) throws Exception {
    Object client = connect();
    client
        .getClass()
        .getMethod("cancelDelegationToken", String.class)
        .invoke(client, token.encodeToUrlString());
  }

  /** The constructor takes a HiveConf before Hive 3, and a Configuration since. */
  private Object connect() throws ReflectiveOperationException {
    for (Constructor<?> constructor :
        Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStoreClient").getConstructors()) {
      if (constructor.getParameterCount() == 1
          && constructor.getParameterTypes()[0].isInstance(configuration)) {
        return constructor.newInstance(configuration);
      }
    }
    throw new NoSuchMethodException("HiveMetaStoreClient(HiveConf)");
  }
}
