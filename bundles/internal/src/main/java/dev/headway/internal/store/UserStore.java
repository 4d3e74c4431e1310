package dev.headway.internal.store;

import dev.headway.core.user.User;
import dev.headway.internal.user.ProviderUser;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The users that Headway manages itself, and everybody's API tokens. */
@ProviderType
public interface UserStore {

  /** A user, with the hash of the password. */
  record Account(User user, String passwordHash) {}

  /**
   * The metadata of an API token, without its text.
   *
   * @param expiryTime -1 if it never expires
   * @param uploadsTo the id of the one project that it may upload to, or -1 if it has all the
   *     rights of its user
   */
  record Token(
      String id, String user, String name, long createTime, long expiryTime, long uploadsTo) {
    /**
     * The name of the tokens that {@code headway login} issues. They are revoked whenever the
     * user's logins are ended.
     */
    public static final String LOGIN_TOKEN_NAME = "headway login";
  }

  Optional<Account> find(String name);

  /** Returns all accounts, sorted by name. */
  List<Account> list();

  /** Adds or replaces an account. */
  void put(Account account);

  /** Adds or replaces an account, and does what {@link #endLogins} does in the same transaction. */
  void putWithNewPassword(Account account, boolean revokesTokens);

  /** Ends a user's browser and command-line logins. The user need not be in this store. */
  void endLogins(String name, boolean revokesTokens);

  /** Deletes a user, with the user's tokens and logins. Returns false if there was no such user. */
  boolean delete(String name);

  Optional<ProviderUser> findProviderUser(String name);

  Optional<ProviderUser> findProviderUser(String issuer, String subject);

  List<ProviderUser> providerUsers();

  /**
   * Adds or replaces a provider's user. A new one gets none of the logins and tokens of an earlier
   * user of that name.
   */
  void put(ProviderUser user);

  /**
   * Deletes a provider's user, with the user's tokens and logins. Returns false if there was no
   * such user.
   */
  boolean deleteProviderUser(String name);

  void addToken(Token token, String hash);

  Optional<Token> findToken(String hash);

  /** Returns a user's tokens, oldest first. */
  List<Token> tokens(String user);

  /** Deletes a token. Returns false if the user has no such token. */
  boolean deleteToken(String user, String id);
}
