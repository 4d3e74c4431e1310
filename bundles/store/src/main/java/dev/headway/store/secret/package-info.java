/** Stores projects' secrets, and encrypts the secret values in JSON columns. */
package dev.headway.store.secret;
