/** Encrypts the secrets that release 0.1.0 stored unencrypted. */
package dev.headway.store.upgrade;
