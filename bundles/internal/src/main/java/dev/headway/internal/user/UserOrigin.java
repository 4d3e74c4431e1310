package dev.headway.internal.user;

/** Where a user is defined. */
public enum UserOrigin {
  STORE,
  FILE,
  DIRECTORY,
  /** The provider of single sign-on. */
  PROVIDER
}
