/** Looks up and authenticates users on an LDAP server. */
package dev.headway.auth.ldap;
