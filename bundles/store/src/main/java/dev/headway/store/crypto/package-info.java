/** Encrypts stored values and archives. */
package dev.headway.store.crypto;
