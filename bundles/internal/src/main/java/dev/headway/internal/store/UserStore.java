package dev.headway.internal.store;

import dev.headway.core.user.User;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The users that Headway manages itself, and everybody's API tokens. */
@ProviderType
public interface UserStore {

  /** A user, with the hash of the password. */
  record Account(User user, String passwordHash) {}

  /**
   * What may be known of a token: anything but its text.
   *
   * @param expiryTime -1 if it never expires
   */
  record Token(String id, String user, String name, long createTime, long expiryTime) {
    /** The name of those that stand for a login on the command line, and end as logins do. */
    public static final String OF_LOGIN = "headway login";
  }

  Optional<Account> find(String name);

  /** By name. */
  List<Account> list();

  /** Adds or replaces. */
  void put(Account account);

  /** Adds or replaces, and does what {@link #endLogins} does in the same transaction. */
  void putWithNewPassword(Account account, boolean revokesTokens);

  /** Those of browsers and of the command line. The user need not be in this store. */
  void endLogins(String name, boolean revokesTokens);

  /** With the user's tokens and logins. False if there was no such user. */
  boolean delete(String name);

  void addToken(Token token, String hash);

  Optional<Token> findToken(String hash);

  /** Oldest first. */
  List<Token> tokens(String user);

  /** False if the user has no such token. */
  boolean deleteToken(String user, String id);
}
